//! One host's facts, packages, services, users, files or commands.

use understudy_protocol::{Change, Edit, ListRecords, Record, Section};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlFormElement, HtmlInputElement};
use yew::prelude::*;

use crate::widgets::{Field, icon, icon_button, text_of};
use crate::workspace::{Workspace, use_exchange, use_workspace};

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub host: String,
}

struct Table<'a> {
    workspace: &'a Workspace,
    host: &'a String,
    section: Section,
    /// Only what a host starts with is the user's to write.
    editable: bool,
}

#[component]
pub(super) fn RecordsView(Props { host }: &Props) -> Html {
    let workspace = use_workspace();
    let view = &workspace.host_view;
    let question = ListRecords {
        host: host.clone(),
        section: view.section,
        after: view.after,
        filter: view.filter.clone(),
    };
    let answer = use_exchange(Some(question.clone()));
    let node = use_node_ref();
    let has_arrived = answer.as_ref().is_some_and(|(_, answered)| *answered == question);
    use_effect_with(view.is_sought && has_arrived, {
        let (node, workspace, name) = (node.clone(), workspace.clone(), view.filter.clone());
        move |&is_due| {
            if is_due {
                focus_record(&node, &name);
                workspace.update(|state| state.host_view.is_sought = false);
            }
        }
    });
    let Some((answer, _)) = answer else { return html! {} };
    let editable = !view.after && workspace.earlier.is_empty();
    let table = Table { workspace: &workspace, host, section: answer.section, editable };
    let (name, fields) = answer.section.headings();
    let is_searched = !view.filter.is_empty();
    let filter = workspace.on(|state, text| state.host_view.filter = text);
    html! {
        <div ref={node} class="records-table" data-section={answer.section.key()}>
            <div class="record caption record-head">
                <input type="search" class="field" placeholder="Search"
                    aria-label={format!("Search by {name}")} value={view.filter.clone()}
                    oninput={filter.reform(|event: InputEvent| text_of(&event))} />
                for field in fields { <span>{*field}</span> }
            </div>
            if editable && !is_searched { {table.new_record()} }
            <>{for answer.records.iter().map(|record| table.record(record))}</>
            if editable && is_searched { {table.new_record()} }
            if answer.left_out > 0 { <p class="type">{format!("{} more: search to see them.", answer.left_out)}</p> }
            if !view.after && !editable { <p class="type">{"An earlier run left the host like this. Reset to edit it."}</p> }
        </div>
    }
}

fn focus_record(table: &NodeRef, name: &str) -> Option<()> {
    let selector = format!("[data-name='{name}'] input");
    let field: HtmlInputElement =
        table.cast::<Element>()?.query_selector(&selector).ok()??.unchecked_into();
    field.focus().ok()?;
    field.select();
    Some(())
}

impl Table<'_> {
    fn record(&self, record: &Record) -> Html {
        let fields = self.section.headings().1.iter().zip(&record.fields);
        let change = record.change.map(|change| match change {
            Change::Added => html! { <span class="badge tone-good">{"added"}</span> },
            Change::Changed => html! { <span class="badge tone-change">{"changed"}</span> },
            Change::Removed => html! { <span class="badge tone-bad">{"removed"}</span> },
        });
        let remove = Edit::RemoveRecord {
            host: self.host.clone(),
            section: self.section,
            name: record.name.clone(),
        };
        html! {
            <div key={record.name.clone()} class="record" data-name={record.name.clone()}>
                <span class="record-name"><code>{&record.name}</code>{change}</span>
                {for fields.map(|(heading, value)| self.field(&record.name, heading, value))}
                if self.editable && record.written {
                    {icon_button("trash", format!("Take {} out of simulation.yml", record.name), self.workspace.edit(move |_| remove.clone()))}
                }
            </div>
        }
    }

    fn field(&self, name: &str, heading: &'static str, value: &str) -> Html {
        if !self.editable {
            return html! { <pre tabindex={value.contains('\n').then_some("0")}>{value}</pre> };
        }
        let (host, section, record) = (self.host.clone(), self.section, name.to_owned());
        let oncommit = self.workspace.edit(move |text| Edit::SetRecord {
            host: host.clone(),
            section,
            name: record.clone(),
            fields: vec![(heading.to_owned(), text)],
        });
        html! { <Field label={format!("{name} {heading}")} value={value.to_owned()} {oncommit} /> }
    }

    fn new_record(&self) -> Html {
        let (host, section) = (self.host.clone(), self.section);
        let (name, headings) = section.headings();
        let onsubmit = self.workspace.edit(move |event: SubmitEvent| {
            event.prevent_default();
            let form: HtmlFormElement = event.target_unchecked_into();
            let text = |index: u32| {
                form.elements()
                    .item(index)
                    .map(|input| input.unchecked_into::<HtmlInputElement>().value())
            };
            let fields = headings
                .iter()
                .zip(1..)
                .filter_map(|(heading, index)| Some(((*heading).to_owned(), text(index)?)));
            let fields = fields.filter(|(_, text)| !text.is_empty()).collect();
            let name = text(0).unwrap_or_default().trim().to_owned();
            form.reset();
            Edit::SetRecord { host: host.clone(), section, name, fields }
        });
        html! {
            <form class="record" {onsubmit}>
                <input class="field code" required=true spellcheck="false" placeholder={format!("new {name}")} aria-label={format!("New {name}")} />
                for heading in headings {
                    <input class="field code" spellcheck="false" placeholder={*heading} aria-label={format!("Its {heading}")} />
                }
                <button class="icon-button" aria-label="Add" title="Add">{icon("plus")}</button>
            </form>
        }
    }
}
