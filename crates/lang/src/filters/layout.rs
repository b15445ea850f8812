//! Laying text out: indenting, wrapping, cutting and commenting.

use std::collections::VecDeque;

use super::Family;
use crate::error::fail;
use crate::limits::count;
use crate::object::{Args, Object, Operator};
use crate::python::text::{self, Align};
use crate::{Result, Templar};

pub(super) const FILTERS: Family = &[
    ("center", center),
    ("comment", comment),
    ("indent", indent),
    ("truncate", truncate),
    ("wordwrap", word_wrap),
];

fn center(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [width] = args.bind(["width"])?;
    Ok(value.same_kind(text::pad(
        &value.to_text(t)?,
        count(width.int_or(80)?),
        ' ',
        Align::Center,
        t,
    )?))
}

fn indent(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [width, first, blank] = args.bind(["width", "first", "blank"])?;
    let margin = match width.or(4) {
        width if width.as_str().is_some() => width,
        width => Operator::Multiply.apply(&" ".into(), &width, t)?,
    };
    let (margin, text) = (margin.text()?, format!("{}\n", value.text()?));
    let lines = text::lines(&text, false);
    t.afford_text(margin.len().saturating_mul(lines.len()))?;
    let mut out = String::new();
    for (index, line) in lines.into_iter().enumerate() {
        let is_indented = if index == 0 { first.flag() } else { blank.flag() || !line.is_empty() };
        out.extend([
            if index == 0 { "" } else { "\n" },
            if is_indented { margin } else { "" },
            line,
        ]);
    }
    Ok(value.same_kind(out))
}

fn truncate(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [length, cuts_words, end, leeway] = args.bind(["length", "killwords", "end", "leeway"])?;
    let (length, end, leeway) =
        (length.int_or(255)?, end.text_or("...")?, leeway.optional_int()?.unwrap_or(5));
    let Some(room) =
        count(length).checked_sub(end.chars().count()).filter(|_| length >= 0 && leeway >= 0)
    else {
        fail!("expected length >= {} and leeway >= 0", end.chars().count());
    };
    if value.len(t)? <= count(length.saturating_add(leeway)) {
        return Ok(value.clone());
    }
    let kept: String = value.text()?.chars().take(room).collect();
    let whole_words = kept.rsplit_once(' ').filter(|_| !cuts_words.flag());
    Ok(value.same_kind([whole_words.map_or(kept.as_str(), |(words, _)| words), end].concat()))
}

fn word_wrap(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let [width, breaks_words, separator, breaks_hyphens] =
        args.bind(["width", "break_long_words", "wrapstring", "break_on_hyphens"])?;
    let wrap = Wrap {
        width: count(width.int_or(79)?),
        breaks_words: breaks_words.flag_or(true),
        breaks_hyphens: breaks_hyphens.flag_or(true),
    };
    t.spend(value.text()?.len())?;
    let mut lines = Vec::new();
    for paragraph in text::lines(value.text()?, false) {
        if wrap.width == 0 {
            fail!("invalid width (must be > 0)");
        }
        let wrapped = wrap.lines(&paragraph.chars().collect::<Vec<_>>());
        lines.extend(if wrapped.is_empty() { vec![String::new()] } else { wrapped });
    }
    Ok(text::join(&lines, separator.optional_text()?.unwrap_or("\n"), t)?.into())
}

/// Wraps as Python's `textwrap` does.
struct Wrap {
    width: usize,
    breaks_words: bool,
    breaks_hyphens: bool,
}

impl Wrap {
    fn lines(&self, paragraph: &[char]) -> Vec<String> {
        let is_blank = |chunk: &&[char]| chunk.iter().all(|c| c.is_whitespace());
        let (mut chunks, mut lines) = (self.chunks(paragraph), Vec::new());
        while !chunks.is_empty() {
            chunks.pop_front_if(|chunk| !lines.is_empty() && is_blank(chunk));
            let (mut line, mut room) = (Vec::new(), self.width);
            while let Some(chunk) = chunks.pop_front_if(|chunk| chunk.len() <= room) {
                room -= chunk.len();
                line.push(chunk);
            }
            match chunks.front_mut().filter(|chunk| chunk.len() > self.width) {
                Some(long) if self.breaks_words && room > 0 => {
                    line.extend(long.split_off(..self.cut(long, room)))
                }
                Some(_) if line.is_empty() => line.extend(chunks.pop_front()),
                _ => {}
            }
            line.pop_if(|chunk| is_blank(chunk));
            lines.extend((!line.is_empty()).then(|| line.concat().into_iter().collect()));
        }
        lines
    }

    fn cut(&self, word: &[char], room: usize) -> usize {
        let hyphen = word[..room].iter().rposition(|c| *c == '-');
        let follows_text =
            |at: &usize| self.breaks_hyphens && word[..*at].iter().any(|c| *c != '-');
        hyphen.filter(follows_text).map_or(room, |at| at + 1)
    }

    /// Words, runs of spaces, and the parts of hyphenated words.
    fn chunks<'a>(&self, text: &'a [char]) -> VecDeque<&'a [char]> {
        let (mut chunks, mut start) = (VecDeque::new(), 0);
        for end in 1..=text.len() {
            let is_space = |at: usize| text[at].is_ascii_whitespace();
            let ends_run = end == text.len() || is_space(end) != is_space(end - 1);
            if ends_run || (self.breaks_hyphens && breaks_at_hyphen(&text[..end], &text[end..])) {
                chunks.push_back(&text[start..end]);
                start = end;
            }
        }
        chunks
    }
}

fn breaks_at_hyphen(before: &[char], after: &[char]) -> bool {
    let letter = |c: &char| c.is_alphabetic() || *c == '_';
    let word = |c: &char| letter(c) || c.is_numeric();
    let ends_word = |c: &char| word(c) || "!\"'&.,?".contains(*c);
    let continues = matches!(after, [a, '-', b, ..] | [a, b, ..] if letter(a) && letter(b));
    match (before, after) {
        ([.., last], ['-', '-', ..]) if ends_word(last) => {
            after.iter().find(|c| **c != '-').is_some_and(word)
        }
        ([.., '-', '-'], [next, ..]) if word(next) => {
            before.iter().rfind(|c| **c != '-').is_some_and(ends_word)
        }
        ([.., a, '-', b, '-'] | [.., a, b, '-'], _) if letter(a) && letter(b) => continues,
        _ => false,
    }
}

fn comment(t: &Templar<'_>, value: &Object, args: &Args) -> Result<Object> {
    let option =
        |name: &str| args.named.iter().find(|(known, _)| **known == *name).map(|(_, it)| it);
    let text = |name, default| option(name).map_or(Ok(default), Object::text);
    let times = |name| option(name).map_or(Ok(1), Object::integer).map(count);
    let style = args.positional.first().map_or(text("style", "plain"), Object::text)?;
    let (beginning, decoration, end) = match style {
        "plain" => ("", "# ", ""),
        "erlang" => ("", "% ", ""),
        "c" => ("", "// ", ""),
        "cblock" => ("/*", " * ", " */"),
        "xml" => ("<!--", " - ", "-->"),
        _ => fail!("Invalid style '{style}'. The styles are plain, erlang, c, cblock and xml."),
    };
    let (newline, decoration) = (text("newline", "\n")?, text("decoration", decoration)?);
    let (beginning, end, bare) =
        (text("beginning", beginning)?, text("end", end)?, decoration.trim_end());
    let (prefix, postfix) = (text("prefix", bare)?, text("postfix", bare)?);
    let repeated = |parts: [&str; 2], times: usize| {
        t.afford_text(parts.concat().len().saturating_mul(times))
            .map(|()| parts.concat().repeat(times))
    };
    let mut out = repeated([beginning, newline], usize::from(!beginning.is_empty()))?;
    let prefixes = if prefix.is_empty() { 0 } else { times("prefix_count")? };
    out += &repeated([if prefix == newline { "" } else { prefix }, newline], prefixes)?;
    let body = text::replace(value.text()?, newline, &[newline, decoration].concat(), -1, t)?;
    out += &[decoration, &body]
        .concat()
        .replace(&[decoration, newline].concat(), &[bare, newline].concat());
    out += &repeated([newline, postfix], times("postfix_count")?)?;
    out += &repeated([newline, end], usize::from(!end.is_empty()))?;
    Ok(out.into())
}
