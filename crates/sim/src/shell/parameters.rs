//! `$name`, and all the forms of `${...}`.

use brush_parser::word::{
    Parameter, ParameterExpr as Form, ParameterTestType, SpecialParameter, SubstringMatchKind,
};

use super::expand::Context;
use super::fields::Fields;
use super::{Flow, Setting, Shell, Stop, pattern, unsupported};

/// What Bash sets, and we cannot know.
const UNKNOWN_IN_BASH: &[&str] = &[
    "BASH_SOURCE",
    "BASH_VERSINFO",
    "BASH_VERSION",
    "BASHPID",
    "FUNCNAME",
    "HOSTNAME",
    "HOSTTYPE",
    "LINENO",
    "OSTYPE",
    "PPID",
    "RANDOM",
    "SECONDS",
];
const PROCESS_ID: &str = "4242";

type Edit<'f> = Box<dyn Fn(&str) -> String + 'f>;

impl Shell<'_> {
    pub(super) fn expand_parameter(
        &mut self,
        fields: &mut Fields,
        form: &Form,
        quoted: bool,
    ) -> Flow<()> {
        let (parameter, values) = match form {
            Form::UseDefaultValues {
                parameter,
                indirect: false,
                test_type,
                default_value: word,
            }
            | Form::UseAlternativeValue {
                parameter,
                indirect: false,
                test_type,
                alternative_value: word,
            } => {
                let values = self.values_of(parameter)?;
                if is_missing(&values, test_type) == matches!(form, Form::UseDefaultValues { .. }) {
                    fields.push_expanded("", quoted);
                    let context = if quoted { Context::Quoted } else { Context::Operand };
                    return self.expand_into(fields, word.as_deref().unwrap_or_default(), context);
                }
                (parameter, values)
            }
            Form::AssignDefaultValues {
                parameter: parameter @ Parameter::Named(name),
                indirect: false,
                test_type,
                default_value,
            } => {
                if is_missing(&self.values_of(parameter)?, test_type) {
                    let value =
                        self.expand_whole(default_value.as_deref().unwrap_or_default())?.text;
                    self.assign(name, value)?;
                }
                (parameter, self.values_of(parameter)?)
            }
            Form::IndicateErrorIfNullOrUnset {
                parameter,
                indirect: false,
                test_type,
                error_message,
            } => {
                let values = self.values_of(parameter)?;
                if is_missing(&values, test_type) {
                    let usual =
                        self.by_dialect("parameter not set or null", "parameter null or not set");
                    let message =
                        self.expand_whole(error_message.as_deref().unwrap_or(usual))?.text;
                    return self.abort(&format!("{}: {message}", name_of(parameter)));
                }
                (parameter, values)
            }
            Form::ParameterLength { parameter, indirect: false } => {
                let values = self.required(parameter)?;
                let length = if is_list(parameter).is_some() {
                    values.len()
                } else {
                    values.concat().chars().count()
                };
                fields.push_expanded(&length.to_string(), quoted);
                return Ok(());
            }
            Form::Parameter { parameter, indirect: false } => {
                (parameter, self.required(parameter)?)
            }
            Form::Parameter { parameter, indirect: true } => {
                let name = self.required(parameter)?.concat();
                (parameter, self.required(&Parameter::Named(name))?)
            }
            _ => self.edited(form)?,
        };
        self.session.spend(values.iter().map(|value| value.len() as u64 / 16).sum())?;
        self.push_values(fields, parameter, &values, quoted);
        Ok(())
    }

    fn push_values(
        &self,
        fields: &mut Fields,
        parameter: &Parameter,
        values: &[String],
        quoted: bool,
    ) {
        match is_list(parameter) {
            Some(joined) if fields.splits() && !(joined && quoted) => {
                for (index, value) in values.iter().enumerate() {
                    if index > 0 {
                        fields.end_field();
                    }
                    fields.push_expanded(value, quoted);
                }
            }
            Some(true) => {
                let between: String = self.separators().chars().take(1).collect();
                fields.push_expanded(&values.join(&between), quoted);
            }
            _ => fields.push_expanded(&values.join(" "), quoted),
        }
    }

    /// The forms that change each value.
    fn edited<'f>(&mut self, form: &'f Form) -> Flow<(&'f Parameter, Vec<String>)> {
        let (parameter, edit): (_, Edit) = match form {
            Form::RemoveSmallestPrefixPattern { parameter, indirect: false, pattern }
            | Form::RemoveLargestPrefixPattern { parameter, indirect: false, pattern }
            | Form::RemoveSmallestSuffixPattern { parameter, indirect: false, pattern }
            | Form::RemoveLargestSuffixPattern { parameter, indirect: false, pattern } => {
                let pattern = self.expand_whole(pattern.as_deref().unwrap_or_default())?.pattern;
                (parameter, Box::new(move |value| trim(form, &pattern, value).to_owned()))
            }
            Form::ReplaceSubstring {
                parameter,
                indirect: false,
                pattern,
                replacement,
                match_kind,
            } => {
                let pattern = self.expand_whole(pattern)?.pattern;
                let new = self.expand_whole(replacement.as_deref().unwrap_or_default())?.text;
                (parameter, Box::new(move |value| replace(value, &pattern, &new, match_kind)))
            }
            Form::Substring { parameter, indirect: false, offset, length }
                if is_list(parameter).is_none() =>
            {
                let offset = self.calculate(&offset.value)?;
                let length =
                    length.as_ref().map(|length| self.calculate(&length.value)).transpose()?;
                (parameter, Box::new(move |value| substring(value, offset, length)))
            }
            Form::UppercasePattern { parameter, indirect: false, pattern } if is_blank(pattern) => {
                (parameter, Box::new(str::to_uppercase))
            }
            Form::LowercasePattern { parameter, indirect: false, pattern } if is_blank(pattern) => {
                (parameter, Box::new(str::to_lowercase))
            }
            _ => return unsupported("this form of `${...}`"),
        };
        let values = self.required(parameter)?;
        // Matching tries each start against each end.
        let cost = |value: &String| (value.len() as u64).saturating_pow(2) / 64;
        self.session.spend(values.iter().map(cost).sum())?;
        Ok((parameter, values.iter().map(|value| edit(value)).collect()))
    }

    fn required(&mut self, parameter: &Parameter) -> Flow<Vec<String>> {
        let values = self.values_of(parameter)?;
        if values.is_empty() && is_list(parameter).is_none() && self.is_set(Setting::NoUnset) {
            let cause = self.by_dialect("parameter not set", "unbound variable");
            self.complain(&format!("{}: {cause}", name_of(parameter)))?;
            let in_bash =
                if self.state.is_inline && !self.is_set(Setting::ExitOnError) { 127 } else { 1 };
            return Err(Stop::Exit(self.by_dialect(2, in_bash)));
        }
        Ok(values)
    }

    /// Nothing if it is not set.
    fn values_of(&mut self, parameter: &Parameter) -> Flow<Vec<String>> {
        let state = &self.state;
        let value = match parameter {
            Parameter::Positional(0) | Parameter::Special(SpecialParameter::ShellName) => {
                Some(state.name.clone())
            }
            Parameter::Positional(number) => state.arguments.get(*number as usize - 1).cloned(),
            Parameter::Special(SpecialParameter::AllPositionalParameters { .. }) => {
                return Ok(state.arguments.clone());
            }
            Parameter::Special(SpecialParameter::PositionalParameterCount) => {
                Some(state.arguments.len().to_string())
            }
            Parameter::Special(SpecialParameter::LastExitStatus) => Some(state.status.to_string()),
            Parameter::Special(SpecialParameter::ProcessId) => Some(PROCESS_ID.to_owned()),
            Parameter::Named(name) | Parameter::NamedWithIndex { name, .. }
                if state.is_bash
                    && UNKNOWN_IN_BASH.contains(&name.as_str())
                    && self.variable(name).is_none() =>
            {
                return unsupported(&format!("`${name}`"));
            }
            Parameter::Special(_) => return unsupported(&format!("`{parameter}`")),
            Parameter::Named(name) => self.variable(name).map(str::to_owned),
            Parameter::NamedWithAllIndices { name, .. } => return Ok(self.array(name).to_vec()),
            Parameter::NamedWithIndex { name, index } => {
                let index = self.calculate(index)?;
                let values = self.array(name);
                from_either_end(index, values.len()).and_then(|index| values.get(index)).cloned()
            }
        };
        Ok(Vec::from_iter(value))
    }
}

/// For `$@` and `$*`, whether quotes join the items.
fn is_list(parameter: &Parameter) -> Option<bool> {
    match parameter {
        Parameter::Special(SpecialParameter::AllPositionalParameters { concatenate })
        | Parameter::NamedWithAllIndices { concatenate, .. } => Some(*concatenate),
        _ => None,
    }
}

fn is_blank(word: &Option<String>) -> bool {
    word.as_deref().is_none_or(str::is_empty)
}

fn is_missing(values: &[String], test: &ParameterTestType) -> bool {
    values.is_empty()
        || (matches!(test, ParameterTestType::UnsetOrNull) && values.concat().is_empty())
}

fn name_of(parameter: &Parameter) -> String {
    parameter.to_string().trim_matches(['$', '{', '}']).to_owned()
}

fn from_either_end(index: i64, length: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok()
}

/// Each way to cut the text in two, the shortest start first.
fn cuts(text: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    (0..=text.len()).filter_map(|index| text.split_at_checked(index))
}

fn trim<'v>(form: &Form, pattern: &str, value: &'v str) -> &'v str {
    let after = |(start, end)| pattern::matches(pattern, start).then_some(end);
    let before = |(start, end)| pattern::matches(pattern, end).then_some(start);
    let kept = match form {
        Form::RemoveSmallestPrefixPattern { .. } => cuts(value).find_map(after),
        Form::RemoveLargestPrefixPattern { .. } => cuts(value).rev().find_map(after),
        Form::RemoveSmallestSuffixPattern { .. } => cuts(value).rev().find_map(before),
        _ => cuts(value).find_map(before),
    };
    kept.unwrap_or(value)
}

fn replace(value: &str, pattern: &str, new: &str, kind: &SubstringMatchKind) -> String {
    use SubstringMatchKind::{Anywhere, Prefix, Suffix};
    let mut result = String::new();
    let mut rest = value;
    loop {
        let found = cuts(rest).rev().find(|(start, end)| {
            let fits = if matches!(kind, Suffix) {
                end.is_empty()
            } else {
                matches!(kind, Prefix) || !start.is_empty()
            };
            fits && pattern::matches(pattern, start)
        });
        let mut characters = rest.chars();
        match (found, characters.next()) {
            (Some((_, end)), _) if matches!(kind, Anywhere) => {
                result.push_str(new);
                rest = end;
            }
            (Some((_, end)), _) => return result + new + end,
            (None, Some(character)) if !matches!(kind, Prefix) => {
                result.push(character);
                rest = characters.as_str();
            }
            (None, _) => return result + rest,
        }
    }
}

fn substring(value: &str, offset: i64, length: Option<i64>) -> String {
    let total = value.chars().count();
    let start = from_either_end(offset, total).unwrap_or(total);
    let count =
        length.map_or(Some(total), |length| from_either_end(length, total.saturating_sub(start)));
    value.chars().skip(start).take(count.unwrap_or(0)).collect()
}
