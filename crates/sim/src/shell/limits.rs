//! What is kept from the shell's parser, to keep it quick and its stack small.
//!
//! It backtracks, so its time grows exponentially with the depth of `case` and of brackets.
//! Those that are only text, in quotes or a here-document, cost nothing.

use brush_parser::Token;

use super::{Flow, unsupported};

const MAX_SCRIPT: usize = 1 << 20;
const MAX_BRACKETS: usize = 8;
/// Splitting a script into words recurses, but does not backtrack.
const MAX_ANY_BRACKETS: usize = 200;
const MAX_BLOCKS: usize = 32;
const MAX_OPERATORS: usize = 200;
/// The keywords that a command follows.
const LEADERS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "!", "time", "coproc"];

pub(super) fn check_script(text: &str) -> Flow<()> {
    if text.len() > MAX_SCRIPT {
        return unsupported("a script of more than 1 MiB");
    }
    check_brackets(text, MAX_ANY_BRACKETS)?;
    let mut tests = text.split("[[ ").skip(1).filter_map(|rest| rest.split("]]").next());
    if tests.any(|test| test.matches(['!', '&', '|']).count() > MAX_OPERATORS) {
        return unsupported(&format!("a test of more than {MAX_OPERATORS} operators"));
    }
    // Each `$((` that is not arithmetic is tried as such against all that follows it.
    if text.matches("$((").count() > text.matches("))").count() + MAX_BRACKETS {
        return too_deep("brackets", MAX_BRACKETS);
    }
    if has_huge_number(text) {
        return unsupported("so large a range, position or descriptor");
    }
    Ok(())
}

pub(super) fn check_tokens(tokens: &[Token]) -> Flow<()> {
    let (mut closers, mut starts_command) = (Vec::new(), true);
    for token in tokens {
        let word = token.to_str();
        // Elsewhere a keyword is only an argument.
        let closes = closers.last() == Some(&word) && (starts_command || word == ")");
        match word {
            _ if closes => _ = closers.pop(),
            "(" => closers.push(")"),
            "{" => closers.push("}"),
            "function" if starts_command && closers.len() >= MAX_BRACKETS => {
                return too_deep("`function`", MAX_BRACKETS);
            }
            "if" if starts_command => closers.push("fi"),
            "case" if starts_command => closers.push("esac"),
            "while" | "until" | "for" if starts_command => closers.push("done"),
            // Of the words, only what may be an array's element is parsed along with the script.
            _ if word.trim_start_matches(is_in_name).starts_with('[') => check_word(word)?,
            _ => {}
        }
        if closers.len() > MAX_BLOCKS {
            return too_deep("blocks", MAX_BLOCKS);
        }
        if closers.iter().filter(|closer| matches!(**closer, ")" | "esac")).count() > MAX_BRACKETS {
            return too_deep("brackets or `case`", MAX_BRACKETS);
        }
        starts_command = match token {
            Token::Operator(..) => !word.contains(['<', '>']),
            Token::Word(..) => {
                closes || matches!(word, "{" | "do") || starts_command && LEADERS.contains(&word)
            }
        };
    }
    Ok(())
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn check_word(word: &str) -> Flow<()> {
    check_syntax(word, None)
}

pub(super) fn check_document(text: &str) -> Flow<()> {
    check_syntax(text, Some(b'"'))
}

/// Expressions nest by their operators too.
pub(super) fn check_expression(text: &str) -> Flow<()> {
    if text.bytes().filter(u8::is_ascii_punctuation).count() > MAX_OPERATORS {
        return unsupported(&format!("an expression of more than {MAX_OPERATORS} operators"));
    }
    check_brackets(text, MAX_BRACKETS)?;
    check_script(text)
}

/// `around` is a quote that encloses the whole text.
fn check_syntax(text: &str, around: Option<u8>) -> Flow<()> {
    let is_quote = |byte: &u8| matches!(byte, b'"' | b'\'');
    let (mut rest, mut closers, mut previous) = (text.as_bytes(), Vec::new(), 0);
    while let Some(&byte) = rest.split_off_first() {
        let inside = closers.last().copied().or(around);
        // Single quotes inside an expansion count for nothing if that turns out to be malformed.
        let expands = previous == b'$' && b"({[".contains(&byte) && closers != b"'";
        match byte {
            _ if closers.last() == Some(&byte) => _ = closers.pop(),
            b'\\' if inside != Some(b'\'') => _ = rest.split_off_first(),
            _ if inside.as_ref().is_some_and(is_quote) && !expands => {}
            b'"' | b'\'' => closers.push(byte),
            b'(' => closers.push(b')'),
            b'{' => closers.push(b'}'),
            b'[' => closers.push(b']'),
            _ => {}
        }
        if closers.iter().filter(|closer| !is_quote(closer)).count() > MAX_BRACKETS {
            return too_deep("brackets", MAX_BRACKETS);
        }
        previous = byte;
    }
    // With something left open, the parser tries the quoted text as syntax too.
    if closers.is_empty() { Ok(()) } else { check_brackets(text, MAX_BRACKETS) }
}

/// Counts every bracket, quoted or not.
fn check_brackets(text: &str, most: usize) -> Flow<()> {
    let mut depths = text.bytes().scan(0_usize, |depth, byte| {
        let (opens, closes) = (b"({[".contains(&byte), b")}]".contains(&byte));
        *depth = (*depth + usize::from(opens)).saturating_sub(usize::from(closes));
        Some(*depth)
    });
    if depths.any(|depth| depth > most) { too_deep("brackets", most) } else { Ok(()) }
}

fn too_deep(what: &str, most: usize) -> Flow<()> {
    unsupported(&format!("nesting {what} more than {most} deep"))
}

/// The parser panics on a number that overflows where it expects a small one.
fn has_huge_number(text: &str) -> bool {
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, from) = rest.split_at(start);
        rest = from.trim_start_matches(|c: char| c.is_ascii_digit());
        let before = before.trim_end_matches(['+', '-']);
        let is_special = before.ends_with('~')
            || before.ends_with("..")
            || rest.starts_with(['<', '>'])
            || rest.starts_with("..");
        let digits = from.len() - rest.len();
        // After a brace it reads a range's start before it knows that there is a range.
        if is_special && digits > 9 || before.ends_with('{') && digits > 18 {
            return true;
        }
    }
    false
}
