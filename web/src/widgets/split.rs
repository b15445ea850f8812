//! Two panes and a divider that moves by pointer or by arrow key.

use web_sys::Element;
use yew::prelude::*;

/// The least and the most of the room that the first pane may have, in percent.
const RANGE: (f64, f64) = (20.0, 80.0);
const KEY_STEP: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Across,
    Down,
}

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    pub direction: Direction,
    /// The first pane's share at the start, in percent.
    pub share: u8,
    pub label: &'static str,
    pub first: Html,
    pub second: Html,
}

#[component]
pub(crate) fn Split(props: &Props) -> Html {
    let frame = use_node_ref();
    let share = use_state(|| f64::from(props.share));
    let resize = {
        let share = share.setter();
        Callback::from(move |percent: f64| share.set(percent.clamp(RANGE.0, RANGE.1)))
    };
    let (direction, current) = (props.direction, *share);
    let onpointerdown = Callback::from(|event: PointerEvent| {
        event.prevent_default();
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
    });
    let onpointermove = resize.filter_reform({
        let frame = frame.clone();
        move |event: PointerEvent| dragged_to(&event, &frame.cast()?, direction)
    });
    let onkeydown = resize.filter_reform(move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => Some(current - KEY_STEP),
        "ArrowRight" | "ArrowDown" => Some(current + KEY_STEP),
        _ => None,
    });
    let (class, orientation) = match direction {
        Direction::Across => ("split across", "vertical"),
        Direction::Down => ("split down", "horizontal"),
    };
    html! {
        <div {class} ref={frame} style={format!("--share: {current:.2}%")}>
            {props.first.clone()}
            <div class="divider" role="separator" tabindex="0" aria-label={props.label}
                aria-orientation={orientation} aria-valuenow={(current as u8).to_string()}
                {onpointerdown} onpointermove={move |event| _ = onpointermove.emit(event)}
                onkeydown={move |event| _ = onkeydown.emit(event)} />
            {props.second.clone()}
        </div>
    }
}

fn dragged_to(event: &PointerEvent, frame: &Element, direction: Direction) -> Option<f64> {
    let dragging = event.target_dyn_into::<Element>()?.has_pointer_capture(event.pointer_id());
    let room = frame.get_bounding_client_rect();
    let fraction = match direction {
        Direction::Across => (f64::from(event.client_x()) - room.left()) / room.width(),
        Direction::Down => (f64::from(event.client_y()) - room.top()) / room.height(),
    };
    dragging.then_some(fraction * 100.0)
}
