//! From text to syntax, with the limits that keep the parser quick and its stack small.

use brush_parser::ast::Program;
use brush_parser::{ParseError, Parser, ParserOptions};

use super::{Flow, Shell, Stop, unsupported};

const MAX_SCRIPT: usize = 1 << 20;
/// The parser's time grows exponentially with the depth of brackets.
const MAX_BRACKETS: usize = 8;
const MAX_BLOCKS: usize = 32;
const MAX_OPERATORS: usize = 200;

impl Shell<'_> {
    pub(super) fn parser_options(&self) -> ParserOptions {
        let sh_mode = !self.state.is_bash;
        ParserOptions { sh_mode, enable_extended_globbing: false, ..ParserOptions::default() }
    }

    /// A shell reads as it goes, so the lines above a syntax error still run.
    pub(super) fn run_script(&mut self, script: &str) -> Flow {
        self.session.spend(script.len() as u64 / 4)?;
        check_limits(script)?;
        let error = match self.parse(script) {
            Ok(program) => return self.run_program(&program),
            Err(_) if script.contains("$(case ") => return unsupported("`case` inside `$(...)`"),
            Err(error) => error,
        };
        let lines: Vec<_> = script.split_inclusive('\n').collect();
        let (line, cause) = match error {
            ParseError::ParsingNear(at) => {
                (at.line, format!("unexpected text at column {}", at.column))
            }
            ParseError::ParsingAtEndOfInput => (lines.len(), "end of file unexpected".to_owned()),
            ParseError::Tokenizing { inner, .. } => (lines.len(), inner.to_string()),
        };
        for count in (1..line.min(lines.len())).rev() {
            let start: String = lines.iter().take(count).copied().collect();
            self.session.spend(start.len() as u64 / 4)?;
            if let Ok(program) = self.parse(&start) {
                self.run_program(&program)?;
                break;
            }
        }
        self.state.line = line;
        self.complain(&format!("{} error: {cause}", self.by_dialect("Syntax", "syntax")))?;
        Err(Stop::Exit(2))
    }

    fn parse(&self, script: &str) -> Result<Program, ParseError> {
        Parser::new(script.as_bytes(), &self.parser_options()).parse_program()
    }

    fn run_program(&mut self, program: &Program) -> Flow {
        program.complete_commands.iter().try_fold(0, |_, list| self.run_list(list))
    }
}

pub(super) fn check_limits(text: &str) -> Flow<()> {
    if text.len() > MAX_SCRIPT {
        return unsupported("a script of more than 1 MiB");
    }
    let brackets = text.bytes().map(|byte| (b"({".contains(&byte), b")}".contains(&byte)));
    let words = text.split(|c: char| !c.is_alphanumeric());
    let blocks = words
        .map(|word| (matches!(word, "if" | "do" | "case"), matches!(word, "fi" | "done" | "esac")));
    if deepest(brackets) > MAX_BRACKETS || deepest(blocks) > MAX_BLOCKS {
        return unsupported("such deep nesting");
    }
    let mut tests = text.split("[[ ").skip(1).filter_map(|rest| rest.split("]]").next());
    if tests.any(|test| test.matches(['!', '&', '|']).count() > MAX_OPERATORS) {
        return unsupported("so long a test");
    }
    if has_huge_number(text) {
        return unsupported("so large a range, position or descriptor");
    }
    Ok(())
}

/// Expressions nest by their operators too.
pub(super) fn check_expression(text: &str) -> Flow<()> {
    if text.bytes().filter(u8::is_ascii_punctuation).count() > MAX_OPERATORS {
        return unsupported("so long an expression");
    }
    check_limits(text)
}

fn deepest(marks: impl Iterator<Item = (bool, bool)>) -> usize {
    let depths = marks.scan(0_usize, |depth, (opens, closes)| {
        *depth = (*depth + usize::from(opens)).saturating_sub(usize::from(closes));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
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
        if is_special && from.len() - rest.len() > 9 {
            return true;
        }
    }
    false
}
