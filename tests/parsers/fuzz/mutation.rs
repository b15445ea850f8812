//! Damage to good input: cuts, strange pieces, pieces of other samples, and long repeats.

use fastrand::Rng;

const LONGEST: usize = 64 << 10;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\r", "\r\n", "\t", " ", "  ", "\0", "é", "😀", "ß", "İ", "\u{feff}", "\u{a0}", "\u{2028}",
    ":", ": ", "- ", "#", ";", "=", ",", ".", "..", "/", "'", "\"", "`", "\\", "\\1", "\\x", "\\u",
    "[", "]", "{", "}", "(", ")", "<", ">", "{{", "}}", "{%", "%}", "{#", "(?", "${", "$(", "$((",
    "*", "**", "&", "|", "!", "~", "?", "+", "-", "%", "@", "$", "^", "_", "e", "<<", "---",
    "&a ", "*a", "!!int ", "[1:3]", ":vars]", ":children]", "''", "[]", "{}", "none", "true",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "9", "256", "65536", "2147483648", "4294967296", "9223372036854775807",
    "-9223372036854775808", "18446744073709551615", "99999999999999999999", "1e999", "0.5", "nan",
];

pub(super) fn mutant(samples: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut input = rng.choice(samples).unwrap().clone();
    for _ in 0..rng.choice([1, 1, 1, 2, 2, 4]).unwrap() {
        let place = stretch(&input, rng);
        let piece: Vec<u8> = match rng.u8(..32) {
            0..3 => Vec::new(),
            3..12 => rng.choice(PIECES).unwrap().bytes().collect(),
            12..16 => rng.choice(NUMBERS).unwrap().bytes().collect(),
            16..28 => {
                let other = rng.choice(samples).unwrap();
                other[stretch(other, rng)].to_vec()
            }
            28..30 => {
                place.clone().map(|_| rng.choice([0, 255, place.end as u8]).unwrap()).collect()
            }
            30 => place.clone().map(|_| rng.u8(..)).collect(),
            _ => input[place.clone()].repeat(rng.choice([2, 2, 3, 30, 300, 3000]).unwrap()),
        };
        input.splice(place, piece);
        input.truncate(LONGEST);
    }
    input
}

/// A gap, a byte, a word, a few words or the rest.
fn stretch(input: &[u8], rng: &mut Rng) -> std::ops::Range<usize> {
    let is_edge = |at: &usize| {
        *at == 0
            || !input[at - 1..].iter().take(2).all(|it| it.is_ascii_alphanumeric() || *it == b'_')
    };
    let at = rng.usize(..=input.len());
    let words = |count: usize| {
        let start = (0..=at).rfind(is_edge).unwrap_or(0);
        start..(start + 1..input.len()).filter(is_edge).nth(count - 1).unwrap_or(input.len())
    };
    match rng.u8(..24) {
        0..5 => at..at,
        5..8 => at..input.len().min(at + 1),
        8..17 => words(1),
        17..23 => words(rng.usize(2..16)),
        _ => at..input.len(),
    }
}
