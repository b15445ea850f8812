//! `awk`, without its own functions, `getline` and redirections. An array is walked in the order
//! of its keys, where a real one follows its hash table.

mod evaluate;
mod functions;
mod parse;
mod tokens;

use std::collections::BTreeMap;

use understudy_system::{Error, Result};

use super::Table;
use super::escapes::decode_text;
use super::regex::Regex;
use crate::Process;
use evaluate::Datum;
use parse::{Expr, Pattern, Statement};

pub(super) const PROGRAMS: Table = &[("awk", awk)];

struct Awk<'a, 'p> {
    p: &'a mut Process<'p>,
    variables: BTreeMap<String, Datum>,
    arrays: BTreeMap<String, BTreeMap<String, Datum>>,
    /// `$0`, then `$1` and the rest.
    fields: Vec<String>,
    regexes: BTreeMap<String, Regex>,
}

enum Jump {
    Next,
    Break,
    Continue,
    Exit,
    Failed(Error),
}

impl From<Error> for Jump {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Flow = std::result::Result<(), Jump>;
type Rules<'a> = [(Pattern<'a>, Statement<'a>)];

fn awk(p: &mut Process) -> Result<i32> {
    let mut options = p.options("+F= v= f=")?;
    let program = match options.value("f") {
        Some(path) => p.read_text(path)?,
        None if options.operands.is_empty() => return Err(p.unsupported("with no program")),
        None => options.operands.remove(0),
    };
    let rules = parse::program(&program).ok_or_else(|| p.unsupported(&format!("'{program}'")))?;
    let environment = p
        .session
        .identity
        .environment
        .iter()
        .map(|(name, value)| (name.clone(), Datum::Input(value.clone())));
    let arrays = [("ENVIRON".to_owned(), environment.collect())].into();
    let mut awk = Awk {
        p,
        variables: BTreeMap::new(),
        arrays,
        fields: vec![String::new()],
        regexes: BTreeMap::new(),
    };
    let usual = [
        ("FS", options.value("F").unwrap_or(" ")),
        ("OFS", " "),
        ("ORS", "\n"),
        ("RS", "\n"),
        ("NR", "0"),
    ];
    for (name, value) in
        usual.into_iter().chain(options.values("v").filter_map(|it| it.split_once('=')))
    {
        awk.set(name, Datum::Input(decode_text(value)));
    }
    let main = awk
        .run_all(&rules, |it| matches!(it, Pattern::Begin))
        .and_then(|()| awk.read(&rules, &options.inputs()));
    if let Err(Jump::Failed(error)) = main {
        return Err(error);
    }
    match awk.run_all(&rules, |it| matches!(it, Pattern::End)) {
        Err(Jump::Failed(error)) => Err(error),
        _ => Ok(p.status),
    }
}

impl Awk<'_, '_> {
    fn run_all(&mut self, rules: &Rules, wanted: fn(&Pattern) -> bool) -> Flow {
        rules
            .iter()
            .filter(|(pattern, _)| wanted(pattern))
            .try_for_each(|(_, action)| self.run(action))
    }

    fn read(&mut self, rules: &Rules, paths: &[&str]) -> Flow {
        let mut open = vec![false; rules.len()];
        for path in
            paths.iter().filter(|_| rules.iter().any(|(it, _)| !matches!(it, Pattern::Begin)))
        {
            let separator = self.get("RS").text();
            if separator.len() != 1 || path.contains('=') {
                return Err(self.p.unsupported(&self.p.args.join(" ")).into());
            }
            let text = match self.p.read_text(path) {
                Err(Error::Os { errno, .. }) => {
                    self.p.status = self.p.fail(2, format!("cannot open {path} ({errno})"))?;
                    return Err(Jump::Exit);
                }
                text => text?,
            };
            self.set("FILENAME", Datum::Text((*path).to_owned()));
            for (index, record) in text.split_terminator(&separator).enumerate() {
                self.set("FNR", Datum::Number(index as f64 + 1.0));
                self.set("NR", Datum::Number(self.get("NR").number() + 1.0));
                self.set_field(0, record.to_owned())?;
                match rules
                    .iter()
                    .zip(&mut open)
                    .try_for_each(|(rule, open)| self.apply(rule, open))
                {
                    Err(Jump::Next) => {}
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }

    fn apply(&mut self, (pattern, action): &(Pattern, Statement), is_open: &mut bool) -> Flow {
        let applies = match pattern {
            Pattern::When(condition) => self.holds(condition)?,
            Pattern::Range(first, last) if *is_open || self.holds(first)? => {
                *is_open = !self.holds(last)?;
                true
            }
            _ => false,
        };
        if applies { self.run(action) } else { Ok(()) }
    }

    fn run(&mut self, statement: &Statement) -> Flow {
        match statement {
            Statement::Block(statements) => {
                return statements.iter().try_for_each(|it| self.run(it));
            }
            Statement::Evaluate(expression) => _ = self.evaluate(expression)?,
            Statement::Print(items) => {
                let texts: Vec<_> =
                    items.iter().map(|item| self.text(item)).collect::<Result<_>>()?;
                let line = if items.is_empty() {
                    self.fields[0].clone()
                } else {
                    texts.join(&self.get("OFS").text())
                };
                self.p.print(line + &self.get("ORS").text());
            }
            Statement::Printf(arguments) => {
                let text = self.format(arguments)?;
                self.p.print(text);
            }
            Statement::If(condition, branches) => {
                let chosen = usize::from(!self.holds(condition)?);
                return self.run(&branches[chosen]);
            }
            Statement::Loop(condition, parts) => {
                while self.holds(condition)? && self.run_body(&parts[0])? {
                    self.run(&parts[1])?;
                }
            }
            Statement::ForIn(name, array, body) => {
                for key in Vec::from_iter(self.array(array).keys().cloned()) {
                    self.p.session.spend(1)?;
                    self.set(name, Datum::Input(key));
                    if !self.run_body(body)? {
                        break;
                    }
                }
            }
            Statement::Delete(Expr::Element(array, key)) => {
                let key = self.text(key)?;
                self.array(array).remove(&key);
            }
            Statement::Delete(Expr::Variable(array)) => self.array(array).clear(),
            Statement::Delete(_) => return Err(self.p.unsupported("delete").into()),
            Statement::Exit(status) => {
                if let Some(status) = status {
                    self.p.status = self.evaluate(status)?.number() as i32 & 255;
                }
                return Err(Jump::Exit);
            }
            Statement::Jump("next") => return Err(Jump::Next),
            Statement::Jump("break") => return Err(Jump::Break),
            Statement::Jump(_) => return Err(Jump::Continue),
        }
        Ok(())
    }

    /// Whether the loop goes on.
    fn run_body(&mut self, body: &Statement) -> std::result::Result<bool, Jump> {
        match self.run(body) {
            Ok(()) | Err(Jump::Continue) => Ok(true),
            Err(Jump::Break) => Ok(false),
            Err(jump) => Err(jump),
        }
    }
}
