//! From text to syntax.

use brush_parser::ast::Program;
use brush_parser::{ParseError, ParserOptions, parse_tokens, uncached_tokenize_str};

use super::{Flow, Shell, Stop, limits, unsupported};

impl Shell<'_> {
    pub(super) fn parser_options(&self) -> ParserOptions {
        let sh_mode = !self.state.is_bash;
        ParserOptions { sh_mode, enable_extended_globbing: false, ..ParserOptions::default() }
    }

    /// A shell reads as it goes, so the lines above a syntax error still run.
    pub(super) fn run_script(&mut self, script: &str) -> Flow {
        self.session.spend(script.len() as u64 / 4)?;
        limits::check_script(script)?;
        let error = match self.parse(script)? {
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
            if let Ok(program) = self.parse(&start)? {
                self.run_program(&program)?;
                break;
            }
        }
        self.state.line = line;
        self.complain(&format!("{} error: {cause}", self.by_dialect("Syntax", "syntax")))?;
        Err(Stop::Exit(2))
    }

    fn parse(&self, script: &str) -> Flow<Result<Program, ParseError>> {
        let options = self.parser_options();
        let split = |text: &str| uncached_tokenize_str(text, &options.tokenizer_options());
        // The tokenizer spins on a here-document whose tag is empty, if no word is under way when
        // the text ends. With one added, it reports the document as unfinished.
        let fault = script.contains("<<").then(|| split(&format!("{script}\n_")).err()).flatten();
        Ok(match fault.map_or_else(|| split(script), Err) {
            Ok(tokens) => {
                limits::check_tokens(&tokens)?;
                parse_tokens(&tokens, &options)
            }
            Err(inner) => Err(ParseError::Tokenizing { inner, position: None }),
        })
    }

    fn run_program(&mut self, program: &Program) -> Flow {
        program.complete_commands.iter().try_fold(0, |_, list| self.run_list(list))
    }
}
