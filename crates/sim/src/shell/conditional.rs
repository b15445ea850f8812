//! Bash's `[[ ... ]]`.

use brush_parser::ast::{BinaryPredicate as Binary, ExtendedTestExpr as Test, UnaryPredicate};

use super::{Flow, Shell, pattern, unsupported};
use crate::programs::regex::{Regex, Syntax};
use crate::programs::test;

impl Shell<'_> {
    pub(super) fn is_true(&mut self, test: &Test) -> Flow<bool> {
        self.nested(|shell| match test {
            Test::And(left, right) => Ok(shell.is_true(left)? && shell.is_true(right)?),
            Test::Or(left, right) => Ok(shell.is_true(left)? || shell.is_true(right)?),
            Test::Not(inner) => Ok(!shell.is_true(inner)?),
            Test::Parenthesized(inner) => shell.is_true(inner),
            Test::UnaryTest(predicate, word) => {
                let operand = shell.expand_whole(&word.value)?.text;
                match predicate {
                    UnaryPredicate::ShellVariableIsSetAndAssigned => {
                        Ok(shell.variable(&operand).is_some())
                    }
                    _ => match test::unary(shell.session, &predicate.to_string(), &operand)? {
                        Some(holds) => Ok(holds),
                        None => unsupported(&format!("`[[ {predicate} ]]`")),
                    },
                }
            }
            Test::BinaryTest(predicate, left, right) => {
                shell.compare(predicate, &left.value, &right.value)
            }
        })
    }

    fn compare(&mut self, predicate: &Binary, left: &str, right: &str) -> Flow<bool> {
        let (left, right) = (self.expand_whole(left)?.text, self.expand_whole(right)?);
        let operator = predicate.to_string();
        let (left, right) = match predicate {
            Binary::StringExactlyMatchesPattern => {
                return Ok(pattern::matches(&right.pattern, &left));
            }
            Binary::StringDoesNotExactlyMatchPattern => {
                return Ok(!pattern::matches(&right.pattern, &left));
            }
            Binary::StringMatchesRegex | Binary::StringContainsSubstring => {
                let groups = Regex::new(&right.pattern, Syntax::Extended, false)?.search(&left)?;
                let texts = groups.iter().flat_map(|groups| groups.texts(&left));
                self.set_array("BASH_REMATCH", texts.map(str::to_owned).collect());
                return Ok(groups.is_some());
            }
            _ if test::NUMERIC.contains(&operator.as_str()) => {
                let left = self.calculate_expanded(&left)?;
                (left.to_string(), self.calculate_expanded(&right.text)?.to_string())
            }
            _ => (left, right.text),
        };
        match test::binary(self.session, &left, &operator, &right)? {
            Some(holds) => Ok(holds),
            None => unsupported(&format!("`[[ {operator} ]]`")),
        }
    }
}
