//! The owned tree of a template.

use std::sync::Arc;

use understudy_value::Value;

use crate::object::{Comparison, Operator};
use crate::registry::{Plugin, Role};

pub(crate) type Name = Arc<str>;

/// The name under which a captured body reaches its filters. No template can spell it.
pub(crate) const CAPTURED: &str = "";

pub(crate) enum Statement {
    Text(Arc<str>),
    Print(Expr),
    Do(Expr),
    If {
        branches: Vec<(Expr, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    For(Arc<ForLoop>),
    Break,
    Continue,
    Set(Target, Expr),
    With(Vec<(Target, Expr)>, Vec<Statement>),
    /// A `set` block, or without a target a `filter` block.
    Capture {
        body: Vec<Statement>,
        filter: Option<Expr>,
        target: Option<Target>,
    },
    Macro(Arc<Macro>),
    /// A call, and the body that it gets as `caller`.
    Call(Expr, Arc<Macro>),
    Block(Arc<Block>),
    Extends(Expr),
    Include {
        file: Expr,
        ignore_missing: bool,
        with_context: bool,
    },
    /// Each name with its alias. No name stands for the whole file.
    Import {
        file: Expr,
        names: Vec<(Option<Name>, Name)>,
        with_context: bool,
    },
}

pub(crate) struct ForLoop {
    pub(crate) target: Target,
    pub(crate) items: Expr,
    pub(crate) filter: Option<Expr>,
    pub(crate) is_recursive: bool,
    pub(crate) body: Vec<Statement>,
    pub(crate) otherwise: Vec<Statement>,
}

pub(crate) enum Target {
    Name(Name),
    Many(Vec<Target>),
    /// Of a namespace.
    Attribute(Expr, Value),
}

pub(crate) struct Macro {
    pub(crate) name: Name,
    pub(crate) parameters: Vec<(Name, Option<Expr>)>,
    pub(crate) implicit: Implicit,
    pub(crate) body: Vec<Statement>,
}

/// The parameters that a macro has only if its body names them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Implicit {
    pub(crate) caller: bool,
    pub(crate) varargs: bool,
    pub(crate) kwargs: bool,
}

pub(crate) struct Block {
    pub(crate) name: Name,
    pub(crate) is_scoped: bool,
    pub(crate) is_required: bool,
    pub(crate) body: Vec<Statement>,
}

pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

pub(crate) enum ExprKind {
    Constant(Value),
    /// A string that is itself a template.
    Embedded(Value),
    Variable(Name),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    Attribute(Box<Expr>, Value),
    Item(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Box<[Option<Expr>; 3]>),
    Not(Box<Expr>),
    Negative(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Choice {
        then: Box<Expr>,
        test: Box<Expr>,
        otherwise: Option<Box<Expr>>,
    },
    Apply(Box<Application>),
    Call(Box<Expr>, Vec<Argument>),
}

/// A filter or a test.
pub(crate) struct Application {
    pub(crate) role: Role,
    pub(crate) name: Name,
    pub(crate) plugin: Option<&'static Plugin>,
    pub(crate) is_negated: bool,
    pub(crate) subject: Expr,
    pub(crate) arguments: Vec<Argument>,
}

pub(crate) enum Argument {
    Positional(Expr),
    Named(Name, Expr),
    /// `*list`.
    Spread(Expr),
    /// `**dict`.
    SpreadNamed(Expr),
}

impl Argument {
    fn expr(&self) -> &Expr {
        let (Self::Positional(expr)
        | Self::Named(_, expr)
        | Self::Spread(expr)
        | Self::SpreadNamed(expr)) = self;
        expr
    }
}

impl Expr {
    pub(crate) fn constant(&self) -> Option<&Value> {
        if let ExprKind::Constant(value) = &self.kind { Some(value) } else { None }
    }

    /// The variable that a path such as `a.b[c]` starts from.
    pub(crate) fn root(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::Variable(name) => Some(name),
            ExprKind::Attribute(owner, _) | ExprKind::Item(owner, _) => owner.root(),
            _ => None,
        }
    }

    pub(crate) fn is_lookup(&self) -> bool {
        matches!(&self.kind, ExprKind::Variable(name) if matches!(&**name, "lookup" | "query" | "q"))
    }

    /// The operands, in the order written. The name of a function or method is not one.
    pub(crate) fn parts(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Constant(_) | Embedded(_) | Variable(_) => Vec::new(),
            List(items) | Tuple(items) => items.iter().collect(),
            Dict(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Attribute(inner, _) | Not(inner) | Negative(inner) => vec![inner],
            Item(a, b) | And(a, b) | Or(a, b) | Binary(_, a, b) => vec![a, b],
            Slice(owner, bounds) => [&**owner].into_iter().chain(bounds.iter().flatten()).collect(),
            Compare(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect()
            }
            Choice { then, test, otherwise } => {
                [then, test].into_iter().chain(otherwise).map(|part| &**part).collect()
            }
            Apply(it) => {
                [&it.subject].into_iter().chain(it.arguments.iter().map(Argument::expr)).collect()
            }
            Call(callee, arguments) => {
                let receiver = match &callee.kind {
                    Variable(_) => None,
                    Attribute(receiver, _) => Some(&**receiver),
                    _ => Some(&**callee),
                };
                receiver.into_iter().chain(arguments.iter().map(Argument::expr)).collect()
            }
        }
    }

    /// What joins the [`parts`](Self::parts).
    pub(crate) fn operator(&self) -> String {
        use ExprKind::*;
        match &self.kind {
            Constant(_) | Embedded(_) | Variable(_) => String::new(),
            List(_) | Item(..) => "[]".into(),
            Tuple(_) => "()".into(),
            Dict(_) => "{}".into(),
            Attribute(_, name) => format!(".{name}"),
            Slice(..) => "[:]".into(),
            Not(_) => "not".into(),
            Negative(_) => "-".into(),
            And(..) => "and".into(),
            Or(..) => "or".into(),
            Binary(operator, ..) => operator.symbol().into(),
            Compare(_, rest) => rest.iter().map(|it| it.0.symbol()).collect::<Vec<_>>().join(" "),
            Choice { .. } => "if".into(),
            Apply(it) => {
                let name = it.plugin.map_or(&*it.name, |plugin| plugin.name);
                let word = if it.is_negated { "is not" } else { "is" };
                format!("{} {name}", if it.role == Role::Filter { "|" } else { word })
            }
            Call(callee, _) => match &callee.kind {
                Variable(name) => format!("{name}()"),
                _ => format!("{}()", callee.operator()),
            },
        }
    }
}
