//! Filters and tests by name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::object::{Args, Object};
use crate::{Error, ErrorKind, Result, Templar, filters, predicates};
use understudy_text::short_name;

pub(crate) type Filter = fn(&Templar<'_>, &Object, &Args) -> Result<Object>;
pub(crate) type Test = fn(&Templar<'_>, &Object, &Args) -> Result<bool>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Filter,
    Test,
}

pub(crate) struct Plugin {
    pub(crate) name: &'static str,
    function: Function,
    /// The others give back an undefined operand without being called.
    takes_undefined: bool,
}

enum Function {
    Filter(Filter),
    Test(Test),
}

const TAKE_UNDEFINED: &[&str] = &[
    "d",
    "default",
    "defined",
    "mandatory",
    "ternary",
    "type_debug",
    "undefined",
    "vault_encrypted",
];

type Plugins = LazyLock<FxHashMap<&'static str, Plugin>>;

static FILTERS: Plugins =
    LazyLock::new(|| filters::all().map(|(name, it)| entry(name, Function::Filter(it))).collect());
static TESTS: Plugins =
    LazyLock::new(|| predicates::all().map(|(name, it)| entry(name, Function::Test(it))).collect());

fn entry(name: &'static str, function: Function) -> (&'static str, Plugin) {
    (name, Plugin { name, function, takes_undefined: TAKE_UNDEFINED.contains(&name) })
}

pub fn filter_names() -> impl Iterator<Item = &'static str> {
    filters::all().map(|(name, _)| name)
}

pub fn test_names() -> impl Iterator<Item = &'static str> {
    predicates::all().map(|(name, _)| name).filter(|name| name.starts_with(char::is_alphabetic))
}

impl Role {
    pub(crate) fn find(self, name: &str) -> Option<&'static Plugin> {
        let collected = filters::COLLECTED.iter().find_map(|(collections, family)| {
            let short = collections.iter().find_map(|collection| name.strip_prefix(collection))?;
            family.iter().any(|(known, _)| *known == short).then_some(short)
        });
        let short = collected.unwrap_or(short_name(name));
        if self == Self::Filter { FILTERS.get(short) } else { TESTS.get(short) }
    }

    /// The error for a name that [`find`](Self::find) does not know.
    pub(crate) fn unknown(self, name: &str) -> Error {
        let word = self.word();
        if is_from_collection(name) {
            return Error::unsupported(format!("The {word} '{name}' is not supported."))
                .with_help("it belongs to a collection, whose Python code Understudy cannot run");
        }
        let message = format!("Syntax error in template: No {word} named '{name}'.");
        let error = Error::of(ErrorKind::UnknownName, message);
        let short = name.rsplit('.').next().unwrap_or(name);
        match self {
            Self::Filter if Self::Test.find(name).is_some() => {
                error.with_help(format!("'{short}' is a test: write `is {short}`"))
            }
            Self::Test if Self::Filter.find(name).is_some() => {
                error.with_help(format!("'{short}' is a filter: write `| {short}`"))
            }
            Self::Filter => error.suggesting(short, filter_names()),
            Self::Test => error.suggesting(short, test_names()),
        }
    }

    pub(crate) fn word(self) -> &'static str {
        if self == Self::Filter { "filter" } else { "test" }
    }
}

pub(crate) fn is_from_collection(name: &str) -> bool {
    name.matches('.').count() >= 2 && short_name(name) == name
}

impl Plugin {
    /// Meeting something undefined makes the result undefined, which `default` can still absorb.
    pub(crate) fn apply(&self, t: &Templar<'_>, subject: &Object, args: &Args) -> Result<Object> {
        if !self.takes_undefined
            && let Some(broken) =
                std::iter::once(subject).chain(args.all()).find(|it| it.is_broken())
        {
            return Ok(broken.clone());
        }
        let _level = t.descend()?;
        subject.pay_to_scan(t)?;
        let (role, result) = match self.function {
            Function::Filter(filter) => (Role::Filter, filter(t, subject, args)),
            Function::Test(test) => (Role::Test, test(t, subject, args).map(Object::from)),
        };
        let result = Object::deferring(result.map_err(|error| {
            let (word, name) = (role.word(), self.name);
            error.within(format_args!("The {word} plugin 'ansible.builtin.{name}' failed"))
        }))?;
        result.pay_if_new(t)?;
        Ok(match self.name {
            // These choose an argument, which brings its own marks, or ask only whether it exists.
            "d" | "default" | "ternary" => result.tainted(subject.taint()),
            _ if self.asks_existence() => result,
            _ => result.tainted(subject.taint().and(args.taint())),
        })
    }

    pub(crate) fn asks_existence(&self) -> bool {
        matches!(self.name, "defined" | "undefined")
    }
}
