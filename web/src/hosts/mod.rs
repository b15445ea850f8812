//! A card for each simulated host. Its forms edit the project's files, which are the only state.

mod records;

use understudy_protocol::{Edit, HostCard, ListHosts, Section};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::records::RecordsView;
use crate::widgets::{Select, Tab, icon, icon_button, segments, tab_panel, tabs, text_of};
use crate::workspace::{Workspace, use_answer, use_workspace};

/// With more hosts than this, the list is searched.
const CARDS_SHOWN: usize = 30;

const MOMENTS: [(bool, &str, &str); 2] = [
    (false, "Before", "The host as the run found it"),
    (true, "After", "The host as the run left it"),
];

#[component]
pub(crate) fn HostsView() -> Html {
    let workspace = use_workspace();
    let search = use_state(String::new);
    let Some(hosts) = use_answer(Some(ListHosts)) else { return html! {} };
    let is_open = |card: &HostCard| workspace.host_view.host.as_ref() == Some(&card.name);
    let found = hosts.cards.iter().filter(|card| card.name.contains(search.trim())).enumerate();
    let cards = found.filter(|(index, card)| *index < CARDS_SHOWN || is_open(card));
    let cards: Html =
        cards.map(|(_, host)| card(&workspace, host, &hosts.presets, is_open(host))).collect();
    html! {
        <div class="hosts scroll padded stack">
            if hosts.cards.len() > CARDS_SHOWN {
                <input type="search" class="field" aria-label="Search the hosts" value={(*search).clone()}
                    placeholder={format!("Search {} hosts", hosts.cards.len())}
                    oninput={move |event: InputEvent| search.set(text_of(&event))} />
            }
            <>{cards}</>
            <div class="cluster">
                <button class="button compact" onclick={workspace.edit(|_| Edit::AddHost { like: None })}>
                    {icon("plus")}{"Add a host"}
                </button>
                <span class="type">{"These forms edit the inventory and simulation.yml."}</span>
            </div>
        </div>
    }
}

fn card(workspace: &Workspace, host: &HostCard, presets: &[String], open: bool) -> Html {
    let name = host.name.clone();
    let toggle = workspace.on(move |state, _| state.host_view.host = (!open).then_some(name));
    html! {
        <section key={host.name.clone()} class={classes!("host", "card", open.then_some("open"))} aria-label={host.name.clone()}>
            <div class="host-head">
                <h2>
                    <button class="host-name" aria-expanded={open.to_string()} onclick={toggle}>
                        {icon("chevron")}{&host.name}<span class="muted clipped">{host.groups.join(", ")}</span>
                    </button>
                </h2>
                {controls(workspace, host, presets)}
            </div>
            if open { {details(workspace, host)} }
        </section>
    }
}

fn controls(workspace: &Workspace, card: &HostCard, presets: &[String]) -> Html {
    let name = &card.name;
    let edit = |make: fn(String, &Event) -> Edit| {
        let host = name.clone();
        workspace.edit(move |event: Event| make(host.clone(), &event))
    };
    let host = name.clone();
    let set_os = workspace.edit(move |os| Edit::SetOs { host: host.clone(), os });
    let set_reachable = edit(|host, event| Edit::SetReachable {
        host,
        reachable: event.target_unchecked_into::<HtmlInputElement>().checked(),
    });
    let clone = edit(|host, _| Edit::AddHost { like: Some(host) });
    let remove = edit(|host, _| Edit::RemoveHost { host });
    html! {
        <div class="cluster">
            <Select label={format!("Operating system of {name}")} options={presets.to_vec()}
                value={card.os.clone()} onchange={set_os} />
            <label><input type="checkbox" checked={card.reachable} onchange={set_reachable} />{"Reachable"}</label>
            {icon_button("copy", format!("Clone {name}"), clone.reform(Into::into))}
            {icon_button("trash", format!("Remove {name}"), remove.reform(Into::into))}
        </div>
    }
}

fn details(workspace: &Workspace, host: &HostCard) -> Html {
    let sections = [
        Tab::new(Section::Facts, "Facts"),
        Tab::new(Section::Packages, "Packages"),
        Tab::new(Section::Services, "Services"),
        Tab::new(Section::Users, "Users"),
        Tab::new(Section::Files, "Files"),
        Tab::new(Section::Commands, "Commands"),
    ];
    let choose = workspace.on(|state, section| {
        state.host_view.section = section;
        state.host_view.filter.clear();
    });
    let view = &workspace.host_view;
    html! {
        <>
            <div class="bar">
                {tabs("Host", &sections, view.section, &choose)}
                <span class="push">
                    {segments("Moment", &MOMENTS, view.after, &workspace.on(|state, after| state.host_view.after = after))}
                </span>
            </div>
            {tab_panel("Host", "", html! { <RecordsView host={host.name.clone()} /> })}
        </>
    }
}
