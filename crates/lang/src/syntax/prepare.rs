//! One pass over the tokens, before parsing. It respells the little that Jinja accepts and minijinja
//! does not, and refuses a chain long enough to overflow the parser's stack.

use minijinja::machinery::{Token, tokenize};
use minijinja::syntax::SyntaxConfig;

use super::{Dialect, Fault};
use crate::limits::exceeded;

/// Operators in a row, plus the brackets and `elif`s around them.
const MAX_CHAIN: usize = 300;

pub(super) struct Prepared {
    pub(super) text: String,
    /// The offsets in `text` of the characters that were added, in order.
    added: Vec<usize>,
}

#[derive(Default)]
struct Scan {
    additions: Vec<(usize, char)>,
    /// For the tag and each open bracket, the operators since the last comma.
    chains: Vec<usize>,
    /// For each open `if`, how many `elif`s it has had.
    branches: Vec<usize>,
    /// Where a tuple without brackets would start, and whether a comma has made it one.
    bare_tuple: Option<(usize, bool)>,
    is_in_for: bool,
    starts_statement: bool,
    follows_operand: bool,
}

impl Prepared {
    pub(super) fn new(text: &str, dialect: &Dialect, config: &SyntaxConfig) -> Result<Self, Fault> {
        // Strings are read again from the original, so escapes that minijinja would reject can go.
        let masked = mask_escapes(text);
        let mut scan = Scan { chains: vec![0], ..Scan::default() };
        // The parser will meet any error in the tokens itself.
        let tokens = tokenize(&masked, dialect.is_expression(), config.clone());
        for (token, span) in tokens.map_while(Result::ok) {
            let (start, end) = (span.start_offset as usize, span.end_offset as usize);
            scan.token(&token, start, end);
            if scan.chains.iter().chain(&scan.branches).map(|it| it + 1).sum::<usize>() > MAX_CHAIN
            {
                let error = exceeded(format_args!("chains more than {MAX_CHAIN} operations"));
                return Err(Fault(error, start));
            }
            if is_malformed_number(&token, masked.get(start..end).unwrap_or_default()) {
                return Err(dialect.fault("a number cannot start with 0 or end with a dot", start));
            }
        }
        let mut prepared = Self { text: String::new(), added: Vec::new() };
        let mut copied = 0;
        scan.additions.sort_by_key(|(offset, _)| *offset);
        for (offset, addition) in scan.additions {
            prepared.text.push_str(masked.get(copied..offset).unwrap_or_default());
            prepared.added.push(prepared.text.len());
            prepared.text.push(addition);
            copied = copied.max(offset);
            if addition == '-' {
                prepared.text.push('-');
                copied += 1;
            }
        }
        prepared.text.push_str(masked.get(copied..).unwrap_or_default());
        Ok(prepared)
    }

    /// Where an offset in the prepared text lies in the original.
    pub(super) fn original(&self, offset: u32) -> usize {
        let offset = offset as usize;
        offset - self.added.partition_point(|added| *added < offset)
    }

    pub(super) fn error_offset(&self, error: &minijinja::Error) -> usize {
        self.original(error.range().map_or(0, |range| range.start.min(self.text.len())) as u32)
    }
}

impl Scan {
    fn token(&mut self, token: &Token<'_>, start: usize, end: usize) {
        let is_outermost = self.chains.len() == 1;
        if std::mem::take(&mut self.starts_statement) {
            return self.keyword(token);
        }
        let is_operand = match token {
            Token::Ident(word) => {
                !matches!(*word, "and" | "or" | "not" | "in" | "is" | "if" | "else")
            }
            Token::Str(_) | Token::String(_) | Token::Int(_) | Token::Int128(_) => true,
            Token::Float(_) | Token::ParenClose | Token::BracketClose | Token::BraceClose => true,
            _ => false,
        };
        if !is_operand && let Some(chain) = self.chains.last_mut() {
            *chain = if matches!(token, Token::Comma) { 0 } else { *chain + 1 };
        }
        match token {
            Token::VariableStart => (self.chains, self.bare_tuple) = (vec![0], Some((end, false))),
            Token::BlockStart => (self.chains, self.starts_statement) = (vec![0], true),
            Token::VariableEnd | Token::BlockEnd => self.close_tuple(start),
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => self.chains.push(0),
            Token::ParenClose | Token::BracketClose | Token::BraceClose if !is_outermost => {
                self.chains.pop();
            }
            Token::Comma if is_outermost => self.bare_tuple.iter_mut().for_each(|it| it.1 = true),
            Token::Ident("in") if self.is_in_for && self.bare_tuple.is_none() => {
                self.bare_tuple = Some((end, false));
            }
            Token::Ident("if" | "recursive") if self.is_in_for && is_outermost => {
                self.close_tuple(start);
            }
            // `+x` becomes `--x`.
            Token::Plus if !self.follows_operand => self.additions.push((start, '-')),
            _ => {}
        }
        self.follows_operand = is_operand;
    }

    fn keyword(&mut self, token: &Token<'_>) {
        match token {
            Token::Ident("for") => self.is_in_for = true,
            Token::Ident("if") => self.branches.push(0),
            Token::Ident("elif") => self.branches.last_mut().into_iter().for_each(|it| *it += 1),
            Token::Ident("endif") => _ = self.branches.pop(),
            _ => {}
        }
    }

    fn close_tuple(&mut self, end: usize) {
        self.is_in_for = false;
        if let Some((start, true)) = self.bare_tuple.take() {
            self.additions.extend([(start, '('), (end, ')')]);
        }
    }
}

fn mask_escapes(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut is_escaped = false;
    for c in text.chars() {
        masked.push(if is_escaped && matches!(c, 'u' | 'x' | '0'..='7') { '_' } else { c });
        is_escaped = c == '\\' && !is_escaped;
    }
    masked
}

fn is_malformed_number(token: &Token<'_>, written: &str) -> bool {
    match token {
        Token::Int(1..) => written.starts_with('0') && written.bytes().all(|b| b.is_ascii_digit()),
        Token::Float(_) => written.ends_with('.'),
        _ => false,
    }
}
