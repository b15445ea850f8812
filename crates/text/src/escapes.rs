//! The backslash escapes that Python's syntaxes share.

/// The character that `\n`, `\t` and their like stand for.
pub fn control_character(letter: char) -> Option<char> {
    Some(match letter {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        _ => return None,
    })
}

/// The character that the first `length` hexadecimal digits name, and the text after them.
pub fn hexadecimal(text: &str, length: usize) -> Option<(char, &str)> {
    let (digits, rest) = text.split_at_checked(length)?;
    let code = digits.chars().try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?))?;
    Some((char::from_u32(code)?, rest))
}

/// Reads what follows a backslash in a string literal, octal escapes aside.
pub fn in_string(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    match (chars.next()?, chars.as_str()) {
        ('x', rest) => hexadecimal(rest, 2),
        ('u', rest) => hexadecimal(rest, 4),
        ('U', rest) => hexadecimal(rest, 8),
        (c @ ('\\' | '"' | '\''), rest) => Some((c, rest)),
        (letter, rest) => Some((control_character(letter)?, rest)),
    }
}

/// As [`in_string`], with octal escapes. An unknown escape keeps its backslash.
pub fn in_literal(text: &str) -> Option<(char, &str)> {
    let (octal, rest) = text.split_at(text.chars().take(3).take_while(|c| c.is_digit(8)).count());
    match u32::from_str_radix(octal, 8) {
        Ok(code) => Some((char::from_u32(code)?, rest)),
        Err(_) if text.is_empty() || text.starts_with(['x', 'u', 'U']) => in_string(text),
        Err(_) => in_string(text).or(Some(('\\', text))),
    }
}
