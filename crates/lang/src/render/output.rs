//! Joining what a template printed. One value alone keeps its type.

use understudy_value::Marks;

use crate::finish::Purpose;
use crate::limits::check_text;
use crate::object::{Kind, Object, Shape};
use crate::{Result, Templar};

/// Joined only at the end, as in Ansible: a list changed after it was printed shows the change.
#[derive(Default)]
pub(super) struct Output(Vec<Object>);

impl Output {
    pub(super) fn push(&mut self, object: Object, t: &Templar<'_>) -> Result<()> {
        if !object.is_none() || object.marks.intersects(Marks::CONTAGIOUS) {
            self.0.push(object);
        }
        t.spend(crate::limits::STEP)
    }

    pub(super) fn join(mut self, t: &Templar<'_>) -> Result<Object> {
        let (joined, taint) = t.watch(|| {
            self.0.iter().for_each(|piece| t.read(piece.taint()));
            self.0.retain(|piece| !piece.is_none());
            if self.0.len() <= 1 {
                return Ok(self.0.pop().unwrap_or_default());
            }
            let mut text = String::new();
            for piece in &self.0 {
                write(piece, &mut text, t)?;
                check_text(text.len())?;
            }
            t.afford_text(text.len()).map(|()| text.into())
        });
        joined.map(|joined| joined.tainted(taint))
    }
}

fn write(piece: &Object, text: &mut String, t: &Templar<'_>) -> Result<()> {
    match &piece.kind {
        Kind::Text(part) | Kind::Markup(part) => text.push_str(part),
        Kind::Omit => {}
        Kind::List(_) | Kind::Dict(_) if piece.shape() != Some(Shape::Range) => {
            piece.write_repr(text, true, t)?
        }
        Kind::Bytes(bytes) if str::from_utf8(bytes).is_err() => text.push_str(&piece.to_text(t)?),
        Kind::Bytes(_) | Kind::Broken(_) => {
            text.push_str(&t.finish(piece, Purpose::Storage)?.to_string())
        }
        _ => text.push_str(&piece.to_text(t)?),
    }
    Ok(())
}
