//! Backslash escapes, as `echo`, `printf`, `tr` and `awk` read them.

/// How an octal escape is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Octal {
    /// `\101`
    Plain,
    /// `\0101`
    AfterZero,
    Either,
}

/// The bytes, and whether `\c` cut them short.
pub(crate) fn decode(text: &str, octal: Octal, hex: bool) -> (Vec<u8>, bool) {
    let mut bytes = Vec::new();
    let mut rest = text.as_bytes();
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        let Some((&letter, after)) = rest.split_first().filter(|_| byte == b'\\') else {
            bytes.push(byte);
            continue;
        };
        let named = b"abefnrtv\\"
            .iter()
            .zip(b"\x07\x08\x1b\x0c\n\r\t\x0b\\")
            .find(|(name, _)| **name == letter);
        let decoded;
        (decoded, rest) = match (letter, named) {
            (_, Some((_, byte))) => (*byte, after),
            (b'c', _) if octal != Octal::Plain => return (bytes, true),
            (b'0', _) if octal != Octal::Plain => number(after, 8, 3),
            (b'0'..=b'7', _) if octal != Octal::AfterZero => number(rest, 8, 3),
            (b'x', _) if hex && after.first().is_some_and(u8::is_ascii_hexdigit) => {
                number(after, 16, 2)
            }
            _ => (b'\\', rest),
        };
        bytes.push(decoded);
    }
    (bytes, false)
}

pub(crate) fn decode_text(text: &str) -> String {
    String::from_utf8_lossy(&decode(text, Octal::Plain, true).0).into_owned()
}

fn number(text: &[u8], radix: u32, most: usize) -> (u8, &[u8]) {
    let digits: Vec<_> =
        text.iter().take(most).map_while(|byte| char::from(*byte).to_digit(radix)).collect();
    (digits.iter().fold(0, |value, digit| value * radix + digit) as u8, &text[digits.len()..])
}
