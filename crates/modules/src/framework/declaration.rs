//! A module as data: the one source for validation, `understudy doc` and completion.

use super::{Args, Host, Link, Outcome, Task};
use crate::Request;

#[derive(Debug)]
pub struct Module {
    pub name: &'static str,
    pub collection: &'static str,
    pub aliases: &'static [&'static str],
    pub summary: &'static str,
    pub check_mode: Support,
    pub diff_mode: Support,
    /// Whether it can change a host.
    pub writes: bool,
    /// Whether it takes bare text, which it gets as `_raw_params`.
    pub free_form: bool,
    /// Whether it takes names that it does not declare, as `set_fact` and `package` do.
    pub open: bool,
    pub rules: &'static [Rule<'static>],
    pub(crate) parameters: &'static [Parameter],
    /// Parameters that a family of modules has in common.
    pub(crate) shared: &'static [&'static [Parameter]],
    /// On the controller, before the request is sent. Its arguments are not yet validated.
    pub(crate) prepare: Option<Prepare>,
    /// On the controller, in place of sending the request: it sends what it needs itself.
    pub(crate) drive: Option<fn(&Args, &Link) -> Outcome>,
    /// On the host.
    pub(crate) run: Option<fn(&Args, &mut Host) -> Outcome>,
}

type Prepare = fn(&mut Request, &dyn Task) -> Outcome<()>;

impl Module {
    pub(crate) const DEFAULT: Self = Self {
        name: "",
        collection: "ansible.builtin",
        aliases: &[],
        summary: "",
        check_mode: Support::Full,
        diff_mode: Support::None,
        writes: true,
        free_form: false,
        open: false,
        rules: &[],
        parameters: &[],
        shared: &[],
        prepare: None,
        drive: None,
        run: None,
    };

    pub fn parameters(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().chain(self.shared.iter().copied().flatten())
    }

    /// By its name or an alias.
    pub fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        self.parameters().find(|known| known.name == name || known.aliases.contains(&name))
    }

    /// Whether several calls may go to a host at once: it takes one request, sets no facts, and
    /// brings nothing back to the controller that a later call could read.
    pub fn can_be_batched(&self) -> bool {
        let leaves_traces = self.name.ends_with("facts")
            || ["setup", "getent", "hostname", "fetch"].contains(&self.name);
        self.drive.is_none() && !leaves_traces
    }

    /// Whether it is only declared here, and never leaves the controller.
    pub fn is_run_by_engine(&self) -> bool {
        self.run.is_none() && self.drive.is_none()
    }
}

/// As `ansible-doc` grades it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Full,
    Partial,
    None,
}

impl Support {
    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Partial => "partial",
            Self::None => "none",
        }
    }
}

/// How parameters depend on each other.
#[derive(Debug)]
pub enum Rule<'a> {
    Exclusive(&'a [&'a str]),
    Together(&'a [&'a str]),
    OneOf(&'a [&'a str]),
    /// If the first has this value, all of the rest are required.
    RequiredIf(&'a str, &'a str, &'a [&'a str]),
    /// The same, but any one of the rest will do.
    OneOfIf(&'a str, &'a str, &'a [&'a str]),
    /// If the first is given, all of the rest are required.
    RequiredBy(&'a str, &'a [&'a str]),
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub help: &'static str,
    pub aliases: &'static [&'static str],
    pub choices: &'static [&'static str],
    /// As it would be written in `key=value` form.
    pub default: Option<&'static str>,
    pub required: bool,
    /// Its value is masked in the result.
    pub secret: bool,
    /// If not, any value but its default fails the task by name.
    pub implemented: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// Text in which `~` and `$VARIABLE` are expanded on the host.
    Path,
    Flag,
    Int,
    Float,
    List(&'static Kind),
    Dict,
    /// Taken as it comes.
    Raw,
}

impl Kind {
    /// Ansible's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "str",
            Self::Path => "path",
            Self::Flag => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::List(_) => "list",
            Self::Dict => "dict",
            Self::Raw => "raw",
        }
    }
}

macro_rules! constructors {
    ($($function:ident => $kind:expr),*) => {
        $(pub(crate) const fn $function(name: &'static str, help: &'static str) -> Parameter {
            Parameter::new($kind, name, help)
        })*
    };
}

constructors! {
    text => Kind::Text,
    path => Kind::Path,
    flag => Kind::Flag,
    int => Kind::Int,
    list => Kind::List(&Kind::Text),
    dict => Kind::Dict,
    raw => Kind::Raw
}

impl Parameter {
    pub const fn new(kind: Kind, name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            kind,
            help,
            aliases: &[],
            choices: &[],
            default: None,
            required: false,
            secret: false,
            implemented: true,
        }
    }

    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn choices(self, choices: &'static [&'static str]) -> Self {
        Self { choices, ..self }
    }

    pub const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub const fn secret(self) -> Self {
        Self { secret: true, ..self }
    }

    pub const fn unimplemented(self) -> Self {
        Self { implemented: false, ..self }
    }
}
