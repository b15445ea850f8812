//! C's `%` conversions, for `printf` and `awk`.

const MAX_WIDTH: usize = 10_000;

pub(super) struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    pub letter: char,
}

impl<'a> Conversion<'a> {
    /// Reads what follows a `%`, and gives the rest.
    pub(super) fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let (flags, rest) = text.split_at(text.find(|c| !"-+ 0".contains(c))?);
        let (width, rest) = leading_number(rest)?;
        let (precision, rest) = match rest.strip_prefix('.') {
            Some(rest) => leading_number(rest).map(|(precision, rest)| (Some(precision), rest))?,
            None => (None, rest),
        };
        let mut rest = rest.chars();
        Some((Self { flags, width, precision, letter: rest.next()? }, rest.as_str()))
    }

    pub(super) fn bytes(&self, text: &[u8]) -> Vec<u8> {
        let text = self.precision.and_then(|most| text.get(..most)).unwrap_or(text);
        let padding = vec![b' '; self.width.saturating_sub(text.len())];
        if self.flags.contains('-') { [text, &padding].concat() } else { [&padding, text].concat() }
    }

    /// `None` unless the letter is an integer's.
    pub(super) fn integer(&self, number: i64) -> Option<String> {
        let digits = match self.letter {
            'd' | 'i' => number.unsigned_abs().to_string(),
            'u' => (number as u64).to_string(),
            'o' => format!("{number:o}"),
            'x' => format!("{number:x}"),
            'X' => format!("{number:X}"),
            _ => return None,
        };
        let digits = format!("{digits:0>0$}", self.precision.unwrap_or(0));
        Some(self.signed(number < 0 && "di".contains(self.letter), &digits))
    }

    /// `None` unless the letter is a float's.
    pub(super) fn float(&self, number: f64) -> Option<String> {
        let precision = self.precision.unwrap_or(6);
        let digits = match self.letter {
            'f' => format!("{:.precision$}", number.abs()),
            'e' => {
                let (digits, exponent) = scientific(number.abs(), precision);
                format!("{digits}e{exponent:+03}")
            }
            'g' => general(number.abs(), precision),
            _ => return None,
        };
        Some(self.signed(number < 0.0, &digits))
    }

    fn signed(&self, is_negative: bool, digits: &str) -> String {
        let sign = if is_negative {
            "-"
        } else {
            ["+", " "].into_iter().find(|it| self.flags.contains(it)).unwrap_or("")
        };
        let width = self.width;
        match (self.flags.contains('-'), self.flags.contains('0')) {
            (true, _) => format!("{:<width$}", format!("{sign}{digits}")),
            (_, true) => format!("{sign}{digits:0>0$}", width.saturating_sub(sign.len())),
            _ => format!("{:>width$}", format!("{sign}{digits}")),
        }
    }
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let number = if digits.is_empty() { 0 } else { digits.parse().ok()? };
    (number <= MAX_WIDTH).then_some((number, rest))
}

fn scientific(number: f64, precision: usize) -> (String, i32) {
    let text = format!("{number:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

/// `%g`.
pub(super) fn general(number: f64, significant: usize) -> String {
    let trimmed = |text: String| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    };
    let last = significant.saturating_sub(1);
    match scientific(number, last) {
        (digits, exponent) if exponent < -4 || exponent > last as i32 => {
            format!("{}e{exponent:+03}", trimmed(digits))
        }
        (_, exponent) => trimmed(format!("{number:.0$}", (last as i32 - exponent) as usize)),
    }
}

/// The number that the text starts with, as `strtod` reads it, or zero.
pub(super) fn leading_float(text: &str) -> f64 {
    let text = text.trim_start();
    let length = text.bytes().take(40).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    (1..=length).rev().find_map(|end| text.get(..end)?.parse().ok()).unwrap_or(0.0)
}
