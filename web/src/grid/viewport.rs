//! Where rows and columns lie, in pixels, and which of them are in view.

use std::ops::Range;

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

const ROW: usize = 30;
const HEAD: usize = 46;
/// In less room than this, cells show their icons alone.
const NARROW: usize = 480;
/// Kept clear to the right of the last column.
const MARGIN: usize = 6;
/// Drawn beyond each edge, so that scrolling does not outrun drawing.
const SPARE_LINES: usize = 6;
const SPARE_COLUMNS: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Viewport {
    left: usize,
    top: usize,
    width: usize,
    height: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Geometry {
    viewport: Viewport,
    label: usize,
    column: usize,
    columns: usize,
    lines: usize,
}

/// The element's viewport, and the handler for its `scroll` events.
#[hook]
pub(super) fn use_viewport(node: &NodeRef) -> (Viewport, Callback<Event>) {
    let viewport = use_state_eq(Viewport::default);
    let (node, setter) = (node.clone(), viewport.setter());
    let measure = Callback::from({
        let node = node.clone();
        move |()| node.cast().iter().for_each(|element| setter.set(Viewport::of(element)))
    });
    use_effect_with(node, {
        let measure = measure.clone();
        move |node| {
            let resized = Closure::<dyn Fn()>::new(move || measure.emit(()));
            let observer = ResizeObserver::new(resized.as_ref().unchecked_ref())
                .expect("it is given a function");
            node.cast().iter().for_each(|element| observer.observe(element));
            move || {
                observer.disconnect();
                drop(resized);
            }
        }
    });
    (*viewport, measure.reform(|_| ()))
}

impl Viewport {
    fn of(element: &Element) -> Self {
        // Safari's bounce scrolls below zero.
        let pixels = |number: i32| usize::try_from(number).unwrap_or_default();
        Self {
            left: pixels(element.scroll_left()),
            top: pixels(element.scroll_top()),
            width: pixels(element.client_width()),
            height: pixels(element.client_height()),
        }
    }

    pub(super) fn is_laid_out(self) -> bool {
        self.height > 0
    }
}

impl Geometry {
    /// A few hosts share out the width; many scroll. A comparison's cells hold more.
    pub(super) fn new(viewport: Viewport, columns: usize, lines: usize, wide: bool) -> Self {
        let narrow = viewport.width < NARROW;
        let narrowest = match (narrow, wide) {
            (true, false) => 72,
            (true, true) => 88,
            (false, false) => 112,
            (false, true) => 168,
        };
        let spare = viewport.width.saturating_sub(columns * narrowest + MARGIN);
        let widest = if narrow { viewport.width * 3 / 5 } else { viewport.width * 2 / 5 };
        let label = spare.clamp(viewport.width / 3, widest).min(320);
        let column =
            (viewport.width.saturating_sub(label + MARGIN) / columns.max(1)).clamp(narrowest, 320);
        Self { viewport, label, column, columns, lines }
    }

    pub(super) fn lines(self) -> Range<usize> {
        in_view(self.viewport.top, self.viewport.height, ROW, SPARE_LINES, self.lines)
    }

    pub(super) fn columns(self) -> Range<usize> {
        in_view(
            self.viewport.left,
            self.viewport.width - self.label,
            self.column,
            SPARE_COLUMNS,
            self.columns,
        )
    }

    /// How many lines a page key moves by.
    pub(super) fn page(self) -> usize {
        (self.viewport.height.saturating_sub(HEAD) / ROW).max(1)
    }

    pub(super) fn classes(self) -> Classes {
        let Viewport { left, width, .. } = self.viewport;
        classes!(
            "grid-body",
            (width < NARROW).then_some("narrow"),
            (left > 0).then_some("scrolled")
        )
    }

    pub(super) fn style(self) -> String {
        let Self { label, column, .. } = self;
        let (width, height) = (label + column * self.columns, HEAD + ROW * self.lines);
        format!(
            "--row: {ROW}px; --head: {HEAD}px; --label: {label}px; --column: {column}px; width: {width}px; height: {height}px"
        )
    }

    pub(super) fn top(self, line: usize) -> String {
        format!("top: {}px", HEAD + ROW * line)
    }

    pub(super) fn left(self, column: usize) -> String {
        format!("left: {}px", self.label + self.column * column)
    }

    /// Scrolls no further than it takes to show a cell clear of the fixed head and labels.
    pub(super) fn scroll_to(self, element: &Element, line: usize, column: usize) {
        let Viewport { left, top, width, height } = Viewport::of(element);
        let nearest = |now: usize, start: usize, end: usize, room: usize| {
            i32::try_from(now.max(end.saturating_sub(room)).min(start)).unwrap_or(i32::MAX)
        };
        let (x, y) = (self.column * column, ROW * line);
        element.set_scroll_left(nearest(left, x, self.label + x + self.column, width));
        // One row more stays in view above, which at the top is the play's heading.
        element.set_scroll_top(nearest(top, y.saturating_sub(ROW), HEAD + y + ROW, height));
    }
}

fn in_view(start: usize, room: usize, size: usize, spare: usize, count: usize) -> Range<usize> {
    let end = ((start + room).div_ceil(size) + spare).min(count);
    (start / size).saturating_sub(spare).min(end)..end
}
