//! Python's regular expressions, and their replacements.

use understudy_text::Regex;

use super::harness::{Parser, fuzz};

const PATTERNS: [&str; 6] = [
    r"(?i)^(?P<n>\w+)\s*=\s*(.*?)$",
    r"[^\]a-f\d]{2,3}|\bé\1",
    r"(?x) (a)? (?(1)b|c) (?<=\x41) # d",
    r"(?ms)\A(?P<k>K)(?!x)(?:e|y)++(?>\S*)(?P=k)?\Z",
    r"(?a:\W\B)(?#note)(?<![\0-\177\u00e9])(?-i:\U00000041){,2}?",
    r"(.)(?=.)\g<1>\n\012",
];

#[test]
fn patterns() {
    fuzz([Parser::of_text("regex", PATTERNS, |pattern| {
        let text = "Key = é12 ab\n";
        let Ok(regex) = Regex::new(pattern) else { return false };
        if let Ok((same, _)) = regex.substitute(text, r"\g<0>", 0) {
            assert_eq!(same, text);
        }
        _ = regex.substitute(text, pattern, 0);
        _ = regex.split(text, 0);
        regex.full_match(text).is_ok()
    })]);
}
