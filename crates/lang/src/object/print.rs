//! Objects as text, as Python's `str` and `repr` give it, and as values for an explanation.

use std::sync::Arc;

use understudy_value::{Value, text_repr};

use super::{Kind, Object, Shape};
use crate::finish::Purpose;
use crate::limits::check_text;
use crate::python::dates;
use crate::{Error, Result, Templar};

/// How many members an explanation shows of what a template built.
const SHOWN: usize = 200;

impl Object {
    /// `str()`.
    pub(crate) fn to_text(&self, t: &Templar<'_>) -> Result<Arc<str>> {
        t.read(self.taint());
        Ok(match &self.kind {
            Kind::Text(text) | Kind::Markup(text) => text.clone(),
            // Python would hold it as text with escapes, and so keep every byte.
            Kind::Bytes(bytes) if str::from_utf8(bytes).is_err() => {
                return Err(Error::unsupported("Text that is not UTF-8 cannot be worked on.")
                    .with_help(
                        "it can be passed whole, to `copy` as `content` or to `b64encode`",
                    ));
            }
            Kind::Nothing => "".into(),
            Kind::Delta(delta) => dates::delta_text(*delta).into(),
            _ => self
                .scalar()
                .map_or_else(|| self.repr(t), |it| Ok(Value::from(it).to_string()))?
                .into(),
        })
    }

    pub(crate) fn repr(&self, t: &Templar<'_>) -> Result<String> {
        let mut out = String::new();
        self.write_repr(&mut out, false, t).map(|()| out)
    }

    /// `repr()`. In a template's output, containers are first made fit for storage: tuples become
    /// lists, `omit` is dropped, and what could not be stored is an error.
    pub(crate) fn write_repr(
        &self,
        out: &mut String,
        is_output: bool,
        t: &Templar<'_>,
    ) -> Result<()> {
        let _level = t.descend()?;
        check_text(out.len())?;
        t.read(self.taint());
        let text = match &self.kind {
            Kind::List(list) if list.shape != Shape::Range => {
                return self.write_items(out, is_output && list.shape != Shape::Group, t);
            }
            Kind::Dict(_) => return self.write_entries(out, is_output, t),
            Kind::Markup(text) => format!("Markup({})", text_repr(text)),
            _ if is_output => t.finish(self, Purpose::Storage)?.repr(),
            Kind::Broken(error) => return Err(error.clone()),
            Kind::List(list) => list.as_range().map(|range| range.to_string()).unwrap_or_default(),
            Kind::Delta(delta) => dates::delta_repr(*delta),
            Kind::Special(special) => special.describe(),
            Kind::Nothing => "Undefined".into(),
            _ => Value::from(self.scalar().unwrap_or_default()).repr(),
        };
        out.push_str(&text);
        t.spend(text.len() / 2)
    }

    fn write_items(&self, out: &mut String, is_output: bool, t: &Templar<'_>) -> Result<()> {
        let (is_list, mut items) =
            (is_output || self.shape() == Some(Shape::List), self.members(t)?);
        items.retain(|item| !(is_output && matches!(item.kind, Kind::Omit)));
        out.push(if is_list { '[' } else { '(' });
        for (index, item) in items.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            item.write_repr(out, is_output, t)?;
        }
        out.push_str(match items.len() {
            _ if is_list => "]",
            1 => ",)",
            _ => ")",
        });
        Ok(())
    }

    fn write_entries(&self, out: &mut String, is_output: bool, t: &Templar<'_>) -> Result<()> {
        let mut entries = self.entry_members(t)?;
        entries.retain(|(_, value)| !(is_output && matches!(value.kind, Kind::Omit)));
        out.push('{');
        for (index, (key, value)) in entries.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            Self::from_key(key).write_repr(out, false, t)?;
            out.push_str(": ");
            value.write_repr(out, is_output, t)?;
        }
        out.push('}');
        Ok(())
    }

    /// As text that is safe in HTML.
    pub(crate) fn to_markup(&self, t: &Templar<'_>) -> Result<Arc<str>> {
        let text = self.to_text(t)?;
        Ok(if let Kind::Markup(_) = self.kind { text } else { escape_html(&text).into() })
    }

    /// What is known of the object so far. This reads nothing, so an unread template stays as written.
    pub(crate) fn peek(&self) -> Value {
        self.peek_within(&mut SHOWN.clone())
    }

    fn peek_within(&self, budget: &mut usize) -> Value {
        let most = *budget;
        *budget = most.saturating_sub(1);
        let value = match &self.kind {
            Kind::List(_) | Kind::Dict(_) if most == 0 => "...".into(),
            Kind::List(list) => list.peek(SHOWN, |item| item.peek_within(budget)),
            Kind::Dict(dict) => dict.peek(SHOWN, |item| item.peek_within(budget)),
            Kind::Special(special) => special.describe().into(),
            Kind::Delta(delta) => dates::delta_text(*delta).into(),
            Kind::Broken(error) => format!("<< {} >>", error.message()).into(),
            _ => self.scalar().unwrap_or_default().into(),
        };
        value.at(self.span).marked(self.marks)
    }
}

pub(crate) fn escape_html(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&#34;").replace('\'', "&#39;")
}
