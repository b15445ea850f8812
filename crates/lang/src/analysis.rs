//! What a template reads, found without running it.

use std::sync::Arc;

use understudy_value::{FileName, Span, Value};

use crate::condition::is_braced;
use crate::syntax::{
    Argument, Dialect, Expr, ExprKind, Macro, Origin, Source, Statement, Target, Template,
};
use crate::{Extensions, Result, Syntax, globals};

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// In the order written. The template's own locals are left out.
    pub reads: Vec<Read>,
    /// Each lookup's name, with those of its terms that are constants.
    pub lookups: Vec<(Arc<str>, Vec<Value>)>,
    /// The files named by constants in `include`, `import` and `extends`.
    pub files: Vec<Arc<str>>,
    /// `filter` or `test`, with a name that we do not have.
    pub unknown_plugins: Vec<(&'static str, Arc<str>)>,
}

/// A variable with the attributes and constant subscripts that follow it.
#[derive(Clone, Debug)]
pub struct Read {
    pub variable: Arc<str>,
    pub path: Vec<Value>,
    /// As written, such as `probe.rc`.
    pub text: String,
    /// What is done to it first, spelt as in [`understudy_value::Evaluation::operator`]:
    /// `is skipped`, `| default`, `==`, `not`. Empty if it stands alone.
    pub operator: String,
    /// The constant on the other side, if the operator has just those two operands.
    pub compared_with: Option<Value>,
    pub span: Span,
}

impl Analysis {
    /// Text from a playbook that may hold `{{ }}`, written at `span`. An error is a syntax error.
    pub fn of_template(text: &str, span: Span) -> Result<Self> {
        Self::of(text, &Dialect::Inline, Origin::Value(span))
    }

    /// A condition or other expression, with or without braces.
    pub fn of_expression(text: &str, span: Span) -> Result<Self> {
        let dialect = if is_braced(text) { Dialect::Inline } else { Dialect::Condition };
        Self::of(text, &dialect, Origin::Value(span))
    }

    pub fn of_file(path: &str, text: &str) -> Result<Self> {
        let dialect = Dialect::File(Arc::new(Syntax::default()));
        Self::of(text, &dialect, Origin::File(FileName::new(path)))
    }

    fn of(text: &str, dialect: &Dialect, origin: Origin) -> Result<Self> {
        // Which tags are allowed is a setting, and a false alarm is worse than none.
        let extensions = Extensions { do_tag: true, loop_controls: true };
        let template = Arc::new(Template::parse(text, dialect, extensions, origin)?);
        let source = Source { template, origin };
        let locals = ["", "loop", "caller", "varargs", "kwargs", "self", "super"].map(Arc::from);
        let mut walk = Walk { source: &source, locals: locals.into(), found: Self::default() };
        walk.statements(&source.template.body);
        Ok(walk.found)
    }
}

struct Walk<'a> {
    source: &'a Source,
    locals: Vec<Arc<str>>,
    found: Analysis,
}

impl Walk<'_> {
    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Text(_) | Statement::Break | Statement::Continue => {}
            Statement::Print(expr) | Statement::Do(expr) => self.expr(expr, ""),
            Statement::If { branches, otherwise } => {
                for (test, body) in branches {
                    self.expr(test, "");
                    self.statements(body);
                }
                self.statements(otherwise);
            }
            Statement::For(it) => {
                self.expr(&it.items, "");
                self.scoped(|walk| {
                    walk.bind(&it.target);
                    it.filter.iter().for_each(|filter| walk.expr(filter, ""));
                    walk.statements(&it.body);
                });
                self.statements(&it.otherwise);
            }
            Statement::Set(target, value) => {
                self.expr(value, "");
                self.bind(target);
            }
            Statement::With(assignments, body) => self.scoped(|walk| {
                assignments.iter().for_each(|(_, value)| walk.expr(value, ""));
                assignments.iter().for_each(|(target, _)| walk.bind(target));
                walk.statements(body);
            }),
            Statement::Capture { body, filter, target } => {
                self.scoped(|walk| walk.statements(body));
                filter.iter().for_each(|filter| self.expr(filter, ""));
                target.iter().for_each(|target| self.bind(target));
            }
            Statement::Macro(definition) => {
                self.locals.push(definition.name.clone());
                self.definition(definition);
            }
            Statement::Call(call, caller) => {
                self.expr(call, "");
                self.definition(caller);
            }
            Statement::Block(block) => self.scoped(|walk| walk.statements(&block.body)),
            Statement::Extends(file) | Statement::Include { file, .. } => self.file(file),
            Statement::Import { file, names, .. } => {
                self.file(file);
                self.locals.extend(names.iter().map(|(_, alias)| alias.clone()));
            }
        }
    }

    fn definition(&mut self, definition: &Macro) {
        self.scoped(|walk| {
            for (name, default) in &definition.parameters {
                default.iter().for_each(|default| walk.expr(default, ""));
                walk.locals.push(name.clone());
            }
            walk.statements(&definition.body);
        });
    }

    fn file(&mut self, file: &Expr) {
        self.expr(file, "");
        let names = std::iter::once(file).chain(file.parts()).filter_map(Expr::constant);
        if matches!(file.kind, ExprKind::Constant(_) | ExprKind::List(_)) {
            self.found.files.extend(names.filter_map(Value::as_str).map(Arc::from));
        }
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        walk(self);
        self.locals.truncate(outer);
    }

    fn bind(&mut self, target: &Target) {
        match target {
            Target::Name(name) => self.locals.push(name.clone()),
            Target::Many(targets) => targets.iter().for_each(|target| self.bind(target)),
            Target::Attribute(..) => {}
        }
    }

    fn expr(&mut self, expr: &Expr, operator: &str) {
        if let Some((variable, path)) = constant_path(expr) {
            if !self.locals.contains(variable) && globals::function(variable).is_none() {
                self.found.reads.push(Read {
                    variable: variable.clone(),
                    path,
                    text: self.source.text_of(expr).to_owned(),
                    operator: operator.to_owned(),
                    compared_with: None,
                    span: self.source.span_of(expr),
                });
            }
            return;
        }
        match &expr.kind {
            ExprKind::Embedded(text) => {
                let inner = Analysis::of_template(&text.to_string(), self.source.span_of(expr));
                self.found.reads.extend(inner.unwrap_or_default().reads);
            }
            ExprKind::Apply(it) if it.plugin.is_none() => {
                self.found.unknown_plugins.push((it.role.word(), it.name.clone()));
            }
            ExprKind::Call(callee, arguments) if callee.is_lookup() => self.lookup(arguments),
            _ => {}
        }
        let operator = expr.operator();
        let (parts, known) = (expr.parts(), self.found.reads.len());
        parts.iter().for_each(|part| self.expr(part, &operator));
        if let (ExprKind::Compare(..), [left, right]) = (&expr.kind, parts.as_slice())
            && constant_path(left).or(constant_path(right)).is_some()
            && let Some(read) = self.found.reads.get_mut(known)
        {
            read.compared_with = left.constant().or(right.constant()).cloned();
        }
    }

    fn lookup(&mut self, arguments: &[Argument]) {
        let mut positional = arguments.iter().filter_map(|argument| match argument {
            Argument::Positional(expr) => Some(expr.constant()),
            _ => None,
        });
        if let Some(name) = positional.next().flatten().and_then(Value::as_str) {
            self.found.lookups.push((name.into(), positional.flatten().cloned().collect()));
        }
    }
}

fn constant_path(expr: &Expr) -> Option<(&Arc<str>, Vec<Value>)> {
    let (owner, key) = match &expr.kind {
        ExprKind::Variable(name) => return Some((name, Vec::new())),
        ExprKind::Attribute(owner, name) => (owner, name),
        ExprKind::Item(owner, key) => (owner, key.constant()?),
        _ => return None,
    };
    let (variable, mut path) = constant_path(owner)?;
    path.push(key.clone());
    Some((variable, path))
}
