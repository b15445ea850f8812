//! From a word as written to its fields: braces, tildes, substitutions, splitting and globs.

use brush_parser::word::{
    self, BraceExpressionMember, BraceExpressionOrText, TildeExpr, WordPiece, WordPieceWithSource,
};

use super::fields::{Field, Fields};
use super::{Flow, Setting, Shell, limits, pattern, unsupported};
use crate::programs::escapes::{self, Octal};
use crate::streams::Stream;

const MAX_FIELDS: usize = 100_000;

/// Where a word stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Plain,
    Quoted,
    /// After `:-` and its like, outside quotes.
    Operand,
}

impl Shell<'_> {
    pub(super) fn expand(&mut self, word: &str) -> Flow<Vec<String>> {
        let mut words = Vec::new();
        for word in self.expand_braces(word)? {
            let mut fields = Fields::split_on(self.separators());
            self.expand_into(&mut fields, &word, Context::Plain)?;
            for field in fields.finish() {
                let globs = !self.is_set(Setting::NoGlob) && pattern::is_special(&field.pattern);
                let paths =
                    if globs { pattern::glob(self.session, &field.pattern)? } else { Vec::new() };
                words.extend(if paths.is_empty() { vec![field.text] } else { paths });
            }
        }
        self.session.spend(words.len() as u64)?;
        Ok(words)
    }

    /// With no splitting and no globbing.
    pub(super) fn expand_whole(&mut self, word: &str) -> Flow<Field> {
        let mut fields = Fields::default();
        self.expand_into(&mut fields, word, Context::Plain)?;
        Ok(fields.finish().pop().unwrap_or_default())
    }

    pub(super) fn expand_document(&mut self, text: &str) -> Flow<String> {
        limits::check_document(text)?;
        let Ok(pieces) = word::parse_heredoc(text, &self.parser_options()) else {
            return unsupported("this here-document");
        };
        let mut fields = Fields::default();
        self.expand_pieces(&mut fields, text, &pieces, Context::Quoted)?;
        Ok(fields.finish().pop().unwrap_or_default().text)
    }

    pub(super) fn expand_into(
        &mut self,
        fields: &mut Fields,
        word: &str,
        context: Context,
    ) -> Flow<()> {
        let options = brush_parser::ParserOptions {
            tilde_expansion_at_word_start: context != Context::Quoted,
            ..self.parser_options()
        };
        self.session.spend(1 + word.len() as u64 / 4)?;
        limits::check_word(word)?;
        match word::parse(word, &options) {
            Ok(pieces) => self.expand_pieces(fields, word, &pieces, context),
            Err(_) => unsupported(&format!("the word `{word}`")),
        }
    }

    fn expand_pieces(
        &mut self,
        fields: &mut Fields,
        source: &str,
        pieces: &[WordPieceWithSource],
        context: Context,
    ) -> Flow<()> {
        let quoted = context == Context::Quoted;
        for WordPieceWithSource { piece, end_index, .. } in pieces {
            let opens_brace = source.get(*end_index..).is_some_and(|rest| rest.starts_with('{'));
            match piece {
                WordPiece::Text(text) if text == "$" && opens_brace => {
                    let message = self.by_dialect(
                        "Bad substitution".into(),
                        format!("{source}: bad substitution"),
                    );
                    return self.abort(&message);
                }
                WordPiece::Text(text) if quoted => fields.push(&text.replace("\\\n", ""), true),
                WordPiece::Text(text) if context == Context::Operand => {
                    fields.push_expanded(text, false)
                }
                WordPiece::Text(text) => fields.push(text, false),
                WordPiece::SingleQuotedText(text) if quoted => {
                    fields.push(&format!("'{text}'"), true)
                }
                WordPiece::SingleQuotedText(text) => fields.push(text, true),
                WordPiece::AnsiCQuotedText(text) if self.state.is_bash => {
                    let bytes =
                        escapes::decode(&text.replace("\\'", "\\047"), Octal::Plain, true).0;
                    fields.push(&String::from_utf8_lossy(&bytes), true);
                }
                WordPiece::AnsiCQuotedText(text) => fields.push(&format!("${text}"), true),
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    if inner.is_empty() {
                        fields.push("", true);
                    }
                    self.expand_pieces(fields, source, inner, Context::Quoted)?;
                }
                WordPiece::EscapeSequence(text) => {
                    fields.push(text.get(1..).unwrap_or_default(), true)
                }
                WordPiece::TildeExpansion(tilde) => fields.push(&self.home(tilde)?, true),
                WordPiece::ParameterExpansion(expression) => {
                    self.nested(|shell| shell.expand_parameter(fields, expression, quoted))?;
                }
                WordPiece::CommandSubstitution(script) => {
                    fields.push_expanded(&self.capture(script)?, quoted)
                }
                WordPiece::BackquotedCommandSubstitution(script) => {
                    let script = script.replace("\\$", "$").replace("\\\\", "\\");
                    let script = if quoted { script.replace("\\\"", "\"") } else { script };
                    fields.push_expanded(&self.capture(&script)?, quoted);
                }
                WordPiece::ArithmeticExpression(expression) => {
                    fields.push_expanded(&self.calculate(&expression.value)?.to_string(), quoted);
                }
            }
        }
        Ok(())
    }

    fn home(&self, tilde: &TildeExpr) -> Flow<String> {
        match tilde {
            TildeExpr::Home => Ok(self.variable("HOME").unwrap_or("~").to_owned()),
            TildeExpr::UserHome(user) => {
                let identity = self.session.host().identity_of(user);
                Ok(identity.map_or_else(|| format!("~{user}"), |identity| identity.home))
            }
            _ => unsupported("the folder stack"),
        }
    }

    fn capture(&mut self, script: &str) -> Flow<String> {
        let output = Stream::pipe([]);
        let status = self.subshell(self.streams.with(1, output.clone()), |shell| {
            if shell.state.is_bash {
                shell.state.settings.remove(&Setting::ExitOnError);
            }
            match script.trim_start().strip_prefix('<').filter(|_| shell.state.is_bash) {
                Some(path) => shell.run_script(&format!("cat <{path}")),
                None => shell.run_script(script),
            }
        })?;
        self.state.substituted = Some(status);
        Ok(String::from_utf8_lossy(&output.read_all())
            .replace('\0', "")
            .trim_end_matches('\n')
            .to_owned())
    }

    fn expand_braces(&self, word: &str) -> Flow<Vec<String>> {
        let may_have =
            self.state.is_bash && word.contains('{') && (word.contains(',') || word.contains(".."));
        let is_padded = |start: &str| {
            word.split(start).skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        if may_have && word.contains("..") && (is_padded("{0") || is_padded("..0")) {
            return unsupported("a range with leading zeros");
        }
        limits::check_word(word)?;
        match may_have.then(|| word::parse_brace_expansions(word, &self.parser_options())) {
            Some(Ok(Some(parts))) => combinations(&parts),
            _ => Ok(vec![word.to_owned()]),
        }
    }
}

fn combinations(parts: &[BraceExpressionOrText]) -> Flow<Vec<String>> {
    parts.iter().try_fold(vec![String::new()], |starts, part| {
        let mut ends = Vec::new();
        match part {
            BraceExpressionOrText::Text(text) => ends.push(text.clone()),
            BraceExpressionOrText::Expr(members) => {
                for member in members {
                    ends.extend(alternatives(member)?);
                    if starts.len().saturating_mul(ends.len()) > MAX_FIELDS {
                        return unsupported("so large a brace expansion");
                    }
                }
            }
        }
        Ok(starts
            .iter()
            .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
            .collect())
    })
}

fn alternatives(member: &BraceExpressionMember) -> Flow<Vec<String>> {
    let range = |start: i64, end: i64, step: i64| {
        let step = step.abs().max(1);
        let count = ((end - start).abs() / step).min(MAX_FIELDS as i64);
        (0..=count).map(move |index| start + index * step * (end - start).signum())
    };
    match *member {
        BraceExpressionMember::Child(ref parts) => combinations(parts),
        BraceExpressionMember::NumberSequence { start, end, increment } => {
            Ok(range(start, end, increment).map(|number| number.to_string()).collect())
        }
        BraceExpressionMember::CharSequence { start, end, increment } => {
            let codes = range(start as i64, end as i64, increment);
            Ok(codes.filter_map(|code| char::from_u32(code as u32)).map(String::from).collect())
        }
    }
}
