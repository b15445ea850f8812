//! A run of numbers as text, with its end included.

use understudy_lang::Error;
use understudy_value::{Map, Value};

use super::{MAX_ITEMS, too_many};
use crate::call::Call;
use crate::options::Options;

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    let terms = if call.terms.is_empty() { vec![""] } else { call.texts()? };
    let mut items = Vec::new();
    for term in terms {
        let mut options = call.options.clone();
        if !absorb_short_form(term, &mut options)
            && let Some(stray) =
                options.absorb(term, &["start", "end", "count", "stride", "format"])?
        {
            return Err(Error::new(format!(
                "sequence cannot read '{stray}': write start=1 end=5, or 1-5"
            )));
        }
        let format = options.text("format").unwrap_or_else(|| "%d".to_owned());
        if format.matches('%').count() != 1 {
            return Err(Error::new(format!("bad formatting string: {format}")));
        }
        for number in numbers(&options)? {
            items.push(call.context.templar.filter(
                "format",
                &format.as_str().into(),
                &[number.into()],
                &Map::new(),
            )?);
        }
    }
    Ok(items)
}

/// `[start-]end[/stride][:format]`
fn absorb_short_form(term: &str, options: &mut Options) -> bool {
    let (range, format) =
        term.split_once(':').map_or((term, None), |(range, format)| (range, Some(format)));
    let (range, stride) =
        range.split_once('/').map_or((range, None), |(range, stride)| (range, Some(stride)));
    let (start, end) =
        range.split_once('-').map_or((None, Some(range)), |(start, end)| (Some(start), Some(end)));
    let is_number =
        |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let fits = [start, end, stride].iter().flatten().all(is_number);
    for (key, text) in [("start", start), ("end", end), ("stride", stride), ("format", format)] {
        options.0.extend(text.filter(|_| fits).map(|text| (key.into(), text.into())));
    }
    fits
}

fn numbers(options: &Options) -> Result<impl Iterator<Item = i128> + use<>, Error> {
    let number = |name| options.number(name).map(|number| number.map(i128::from));
    let (start, stride) = (number("start")?.unwrap_or(1), number("stride")?.unwrap_or(1));
    let end = match (number("count")?, number("end")?) {
        (None, None) => return Err(Error::new("sequence needs a count or an end")),
        (Some(_), Some(_)) => return Err(Error::new("sequence takes a count or an end, not both")),
        (Some(0), None) => None,
        // Counting down, Ansible goes past the count.
        (Some(count), None) => Some(start + count * stride - 1),
        (None, end) => end,
    };
    let count = match end.filter(|_| stride != 0) {
        None => 0,
        Some(end) if (end - start).signum() * stride >= 0 => (end - start) / stride + 1,
        _ if stride > 0 => return Err(Error::new("to count backwards make stride negative")),
        _ => return Err(Error::new("to count forward don't make stride negative")),
    };
    if count > MAX_ITEMS as i128 {
        return Err(too_many());
    }
    Ok((0..count).map(move |index| start + index * stride))
}
