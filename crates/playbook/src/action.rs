//! A task's module and arguments, from any of the ways of writing them.

use understudy_modules::Module;
use understudy_text::key_value;
use understudy_value::{Map, Problem, Span, Value};

/// The key that holds whatever of a one-line form is not `name=value`.
pub const RAW_PARAMS: &str = "_raw_params";

#[derive(Clone, Debug)]
pub struct Action {
    /// The module's name as written. Under `action:` it may be a template.
    pub written: Value,
    /// `None` for a module that we lack, or whose name is a template.
    pub module: Option<&'static Module>,
    pub args: Map,
    /// A template that gives more arguments, weaker than `args`.
    pub more_args: Option<Value>,
}

impl Action {
    pub fn new(name: &str, args: Map) -> Self {
        Self { written: name.into(), module: understudy_modules::find(name), args, more_args: None }
    }

    pub fn is(&self, name: &str) -> bool {
        self.module.is_some_and(|module| module.name == name)
    }

    pub fn is_dynamic_include(&self) -> bool {
        self.is("include_tasks") || self.is("include_role")
    }

    /// The free-form text, or failing that the argument that stands for it.
    pub fn subject(&self, argument: &str) -> Option<&Value> {
        self.args.get(RAW_PARAMS).or(self.args.get(argument)).filter(|value| !value.is_null())
    }

    /// `module: arguments`, with the task's `args` keyword if it has one.
    pub(crate) fn from_key(
        name: &Value,
        given: &Value,
        args_keyword: Option<&Value>,
    ) -> Result<Self, Problem> {
        let mut action = Self { written: name.clone(), ..Self::new(&name.to_string(), Map::new()) };
        match args_keyword.filter(|args| !args.is_null()) {
            Some(args) if args.as_str().is_some() => action.more_args = Some(args.clone()),
            Some(args) => action.add(args)?,
            None => {}
        }
        action.add(given)?;
        Ok(action)
    }

    /// `action: module a=1`, or `action: {module: ..., a: 1}`.
    pub(crate) fn from_keyword(
        given: &Value,
        args_keyword: Option<&Value>,
    ) -> Result<Self, Problem> {
        let line = given.get("module").unwrap_or(given);
        let text = line.as_str().map(str::trim_start).filter(|text| !text.is_empty());
        let text = text.ok_or_else(|| Problem::new(given.span, "`action` names no module"))?;
        let (name, rest) = text.split_at(name_length(text));
        let mut action =
            Self::from_key(&part_of(line, name), &part_of(line, rest.trim_start()), args_keyword)?;
        if let Some(mut args) = given.as_map().cloned() {
            args.take("module");
            if let Some(nested) = args.take("args") {
                action.add(&nested)?;
            }
            action.args.extend(args);
        }
        Ok(action)
    }

    fn add(&mut self, given: &Value) -> Result<(), Problem> {
        if let Some(args) = given.as_map() {
            self.args.extend(args.clone());
        } else if let Some(line) = given.as_str() {
            let is_command = ["command", "shell", "raw", "script"].iter().any(|name| self.is(name));
            let parsed =
                if is_command { key_value::parse_command(line) } else { key_value::parse(line) }
                    .map_err(|cause| Problem::new(given.span, cause.to_string()))?;
            for (name, value) in parsed.pairs {
                self.args.set(part_of(given, &name), part_of(given, &value));
            }
            if let Some(raw) = parsed.raw {
                self.args.set(RAW_PARAMS, part_of(given, &raw));
            }
        } else if !given.is_null() {
            return Err(wrong_arguments(given.span, &self.written, given.type_name()));
        }
        Ok(())
    }
}

fn wrong_arguments(span: Span, module: &Value, type_name: &str) -> Problem {
    let problem = Problem::new(
        span,
        format!("the arguments of '{module}' must be a mapping or text, not a {type_name}"),
    );
    match type_name {
        "list" => problem.with_help("take the `- ` off the lines below it"),
        _ => problem.with_help("put the value in quotes"),
    }
}

/// A piece of a written value, as trusted as the whole.
fn part_of(whole: &Value, text: &str) -> Value {
    Value::from(text).at(whole.span).marked(whole.marks)
}

/// The module's name ends at the first space outside a template.
fn name_length(line: &str) -> usize {
    let mut depth = 0;
    let ends_name = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0 && c.is_whitespace()
    };
    line.find(ends_name).unwrap_or(line.len())
}
