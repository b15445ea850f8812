//! A condition as a tree of the values that it was made of.

use understudy_protocol::{Clause, Condition, Node, Section};
use yew::prelude::*;

use super::card;
use crate::widgets::{Place, prose, value};
use crate::workspace::Workspace;

struct Tree<'a> {
    workspace: &'a Workspace,
    facts: &'a [String],
    host: &'a str,
}

pub(super) fn view(
    workspace: &Workspace,
    condition: &Condition,
    facts: &[String],
    host: &str,
) -> Html {
    let tree = Tree { workspace, facts, host };
    let title = html! { <><code>{&condition.keyword}</code>{" "}{condition.summary.as_deref().map(prose)}</> };
    card(title, condition.clauses.iter().map(|clause| tree.clause(clause)).collect())
}

impl Tree<'_> {
    fn clause(&self, clause: &Clause) -> Html {
        let (tone, word) = match (clause.held, &clause.tree) {
            (Some(true), _) => ("tone-good", "true"),
            (Some(false), _) => ("tone-skip", "false"),
            (None, Some(_)) => ("tone-bad", "error"),
            (None, None) => ("tone-none", "not evaluated"),
        };
        // A bare variable is its own only part.
        let parts = clause.tree.as_ref().map(|whole| match whole.parts.is_empty() {
            true => std::slice::from_ref(whole),
            false => &whole.parts,
        });
        html! {
            <div class="card-body tree">
                <div class="tree-line">
                    <code>{&clause.text}</code>
                    <span class={classes!("badge", tone)}>{word}</span>
                    <span class="cluster push">
                        if let Some(from) = &clause.inherited_from {
                            <span class="badge tone-change">
                                {format!("inherited from {from}")}
                            </span>
                        }
                        <Place span={clause.span} />
                    </span>
                </div>
                {self.parts(parts.unwrap_or_default())}
            </div>
        }
    }

    /// Literals are left out: the line above already shows them.
    fn parts(&self, parts: &[Node]) -> Html {
        let parts: Vec<_> = parts.iter().filter(|part| reads_a_variable(part)).collect();
        html! {
            if !parts.is_empty() {
                <ul>
                    for part in parts {
                        <li>
                            <div class="tree-line">
                                <code>{&part.text}</code><span class="muted">{"is"}</span>
                                {value(&part.value)}
                                {self.origin(part)}
                            </div>
                            {self.parts(&part.parts)}
                        </li>
                    }
                </ul>
            }
        }
    }

    fn origin(&self, part: &Node) -> Option<Html> {
        let variable = part.variable.as_deref()?;
        if self.facts.iter().any(|fact| fact == variable) {
            let (host, fact) = (self.host.to_owned(), fact_name(&part.text).to_owned());
            let onclick =
                self.workspace.on(|state, _| state.go_to_host(host, Section::Facts, fact));
            return Some(html! {
                <span class="cluster push">
                    <span class="type">{format!("a fact of {}", self.host)}</span>
                    <button class="link" {onclick}>{"Edit"}</button>
                </span>
            });
        }
        let name = variable.to_owned();
        Some(html! {
            <span class="cluster push">
                <Place span={part.origin} />
                <button class="link" aria-label={format!("Trace {variable}")}
                    onclick={self.workspace.on(|state, _| state.go_to_variable(name))}>{"Trace"}</button>
            </span>
        })
    }
}

fn reads_a_variable(part: &Node) -> bool {
    part.variable.is_some() || part.parts.iter().any(reads_a_variable)
}

/// `os_family`, from `ansible_facts['os_family']` or `ansible_os_family`.
fn fact_name(expression: &str) -> &str {
    let mut words = expression.split(|c: char| !c.is_alphanumeric() && c != '_');
    let name = words.find(|word| !matches!(*word, "" | "ansible_facts")).unwrap_or_default();
    name.strip_prefix("ansible_").unwrap_or(name)
}
