//! Tasks by hosts. Only the cells in view exist in the document.

mod cell;
mod keys;
mod outline;
mod viewport;

use std::collections::BTreeSet;

use understudy_protocol::{Mode, Row, RowKind};
use yew::prelude::*;

use self::keys::Key;
use self::outline::{Line, Outline};
use self::viewport::{Geometry, use_viewport};
use crate::widgets::icon;
use crate::workspace::{Workspace, use_workspace};

const SELECTED_ID: &str = "selected-cell";

#[component]
pub(crate) fn GridView() -> Html {
    let workspace = use_workspace();
    let node = use_node_ref();
    let (viewport, onscroll) = use_viewport(&node);
    let toggled = use_state(BTreeSet::new);
    let grid = &workspace.results.grid;
    let outline = Outline::new(grid, &toggled, workspace.selection.as_ref());
    let geometry = Geometry::new(
        viewport,
        grid.columns.len(),
        outline.lines.len(),
        workspace.mode == Mode::Compare,
    );

    let selected = outline.selected;
    use_effect_with((selected, viewport.is_laid_out()), {
        let node = node.clone();
        move |(selected, _)| {
            if let (Some(element), Some((line, column))) = (node.cast(), *selected) {
                geometry.scroll_to(&element, line, column);
            }
        }
    });
    let fold = Callback::from(move |key: u32| toggled.set(&*toggled ^ &BTreeSet::from([key])));
    let view = View { workspace: &workspace, geometry, selected, fold: &fold };
    let rows: Html = geometry.lines().map(|index| view.row(index, &outline.lines[index])).collect();
    let in_view = selected.is_some_and(|(line, column)| {
        geometry.lines().contains(&line) && geometry.columns().contains(&column)
    });
    html! {
        <div ref={node} class={classes!("grid", "scroll", workspace.results.staleness())}
            role="grid" tabindex="0" aria-label="Tasks by hosts" aria-busy={workspace.results.running.to_string()}
            aria-rowcount={(outline.lines.len() + 1).to_string()} aria-colcount={(grid.columns.len() + 1).to_string()}
            aria-activedescendant={in_view.then_some(SELECTED_ID)} {onscroll}
            onkeydown={on_key(&workspace, outline, geometry.page(), fold.clone())}>
            <div class={geometry.classes()} role="rowgroup" style={geometry.style()}>
                {view.head()}
                <>{rows}</>
            </div>
        </div>
    }
}

fn on_key(
    workspace: &Workspace,
    outline: Outline,
    page: usize,
    fold: Callback<u32>,
) -> Callback<KeyboardEvent> {
    let workspace = workspace.clone();
    Callback::from(move |event: KeyboardEvent| {
        let (Some(key), Some(row)) = (Key::of(&event), workspace.selected_row()) else { return };
        event.prevent_default();
        let span = row.span;
        match key {
            Key::Source => workspace.update(move |state| state.go_to_source(span)),
            Key::Fold => fold.emit(row.key),
            Key::Move(step) => {
                if let Some(cell) = outline.step(&workspace.results.grid, step, page) {
                    workspace.update(|state| state.select(cell));
                }
            }
        }
    })
}

struct View<'a> {
    workspace: &'a Workspace,
    geometry: Geometry,
    /// By line and column.
    selected: Option<(usize, usize)>,
    fold: &'a Callback<u32>,
}

impl View<'_> {
    fn head(&self) -> Html {
        let columns = &self.workspace.results.grid.columns;
        let corner =
            if self.workspace.mode == Mode::Compare { "Task: check → real" } else { "Task" };
        html! {
            <div class="grid-row head" role="row" aria-rowindex="1">
                <div class="grid-label caption" role="columnheader" aria-colindex="1">{corner}</div>
                for index in self.geometry.columns() {
                    <div class="grid-host" role="columnheader" aria-colindex={(index + 2).to_string()}
                        style={self.geometry.left(index)} title={columns[index].host.clone()}>
                        <strong class="clipped">{&columns[index].host}</strong>
                        <span class="muted clipped">{&columns[index].os}</span>
                    </div>
                }
            </div>
        }
    }

    fn row(&self, index: usize, line: &Line) -> Html {
        let row = &self.workspace.results.grid.rows[line.row];
        let columns = if row.is_heading() { 0..0 } else { self.geometry.columns() };
        html! {
            <div key={index} class={classes!("grid-row", row.is_heading().then_some("heading"))} role="row"
                aria-rowindex={(index + 2).to_string()} style={self.geometry.top(index)}>
                {self.label(row, line)}
                <>{for columns.map(|column| self.cell(row, (index, line.row), column))}</>
            </div>
        }
    }

    fn label(&self, row: &Row, line: &Line) -> Html {
        let label = html! { <span class="clipped">{&row.label}</span> };
        let content = match &row.kind {
            RowKind::Heading(word) => {
                html! { <><span class="caption">{word}</span><strong class="clipped">{&row.label}</strong></> }
            }
            RowKind::Task => label,
            RowKind::Handler => html! { <>{label}<span class="badge">{"handler"}</span></> },
            RowKind::Item => html! { <code class="clipped muted">{&row.label}</code> },
        };
        let key = row.key;
        html! {
            <div class="grid-label" role="rowheader" aria-colindex="1" title={row.label.clone()}
                style={format!("--depth: {}", row.depth)}>
                {content}
                if let Some(open) = line.open {
                    <button class={classes!("icon-button", (!open).then_some("folded"))} tabindex="-1"
                        aria-label="Items" aria-expanded={open.to_string()} onclick={self.fold.reform(move |_| key)}>
                        {icon("chevron")}
                    </button>
                }
            </div>
        }
    }

    fn cell(&self, row: &Row, (line, index): (usize, usize), column: usize) -> Html {
        let cell = row.cell(column);
        let selected = self.selected == Some((line, column));
        let onclick = self.workspace.on(move |state, _| {
            if let Some(cell) = state.results.grid.reference(index, column) {
                state.select(cell);
            }
        });
        html! {
            <div key={column} id={selected.then_some(SELECTED_ID)} role="gridcell"
                class={classes!("grid-cell", cell.fresh.then_some("fresh"))}
                aria-colindex={(column + 2).to_string()} aria-selected={selected.to_string()}
                title={cell::description(cell, row.said.get(column))} style={self.geometry.left(column)} {onclick}>
                {cell::content(cell, row.said.get(column))}
            </div>
        }
    }
}
