//! Showing a lesson's text.

use understudy_protocol::{Element, Markup};
use yew::prelude::*;

pub(super) fn view(nodes: &[Markup]) -> Html {
    nodes.iter().map(node).collect()
}

fn node(markup: &Markup) -> Html {
    let (element, inside) = match markup {
        Markup::Text(text) => return html! { {text} },
        Markup::Code(code) => return html! { <code class="inline">{code}</code> },
        Markup::Element(element, inside) => (element, view(inside)),
    };
    let tag = match element {
        Element::Link(address) => {
            return html! { <a href={address.clone()} target="_blank" rel="noopener">{inside}</a> };
        }
        Element::Plain => return inside,
        Element::Paragraph => "p",
        Element::Heading => "h3",
        Element::Quote => "blockquote",
        Element::Listing => "pre",
        Element::List { is_numbered: true } => "ol",
        Element::List { is_numbered: false } => "ul",
        Element::Item => "li",
        Element::Emphasis => "em",
        Element::Strong => "strong",
    };
    html! { <@{tag}>{inside}</@> }
}
