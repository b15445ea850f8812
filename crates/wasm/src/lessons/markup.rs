//! A lesson's Markdown as a tree of harmless elements. The text may come from anyone's link.

use pulldown_cmark::{Event, Parser, Tag};
use understudy_protocol::{Element, Markup};

/// What is nested deeper is shown as plain text.
const MAX_DEPTH: usize = 20;

pub(super) fn parse(text: &str) -> Vec<Markup> {
    children(&mut Parser::new(text), 0)
}

fn children(events: &mut Parser<'_>, depth: usize) -> Vec<Markup> {
    let (mut nodes, mut flattened) = (Vec::new(), 0_usize);
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if depth >= MAX_DEPTH => flattened += 1,
            Event::Start(tag) => {
                nodes.push(Markup::Element(element(&tag), children(events, depth + 1)))
            }
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::End(_) => break,
            Event::Code(code) => nodes.push(Markup::Code(code.to_string())),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                nodes.push(Markup::Text(text.to_string()))
            }
            _ => nodes.push(Markup::Text(" ".to_owned())),
        }
    }
    nodes
}

fn element(tag: &Tag<'_>) -> Element {
    match tag {
        Tag::Paragraph | Tag::HtmlBlock => Element::Paragraph,
        Tag::Heading { .. } => Element::Heading,
        Tag::BlockQuote(_) => Element::Quote,
        Tag::CodeBlock(_) => Element::Listing,
        Tag::List(first) => Element::List { is_numbered: first.is_some() },
        Tag::Item => Element::Item,
        Tag::Emphasis => Element::Emphasis,
        Tag::Strong => Element::Strong,
        Tag::Link { dest_url, .. }
            if dest_url.starts_with("https://") || dest_url.starts_with("http://") =>
        {
            Element::Link(dest_url.to_string())
        }
        _ => Element::Plain,
    }
}
