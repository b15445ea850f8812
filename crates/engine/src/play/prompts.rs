//! `vars_prompt`.

use std::sync::Arc;

use understudy_playbook::{Fault, Layer, Play};
use understudy_trace::Level;
use understudy_value::{Map, Marks, Problem, Value};

use super::opening::resolve;
use crate::run::Run;
use crate::templating::Services;
use crate::variables::{Stage, Variables};

const KEYS: &[&str] =
    &["name", "prompt", "default", "private", "confirm", "encrypt", "salt_size", "salt", "unsafe"];

pub(super) fn ask(run: &Run<'_>, play: &Play, stage: &Stage) -> Result<Option<Layer>, Fault> {
    let Some(prompts) = play.keyword("vars_prompt") else { return Ok(None) };
    let mut answers = Map::new();
    for written in prompts.listed() {
        let name = written
            .get("name")
            .ok_or_else(|| Problem::new(written.span, "this prompt has no `name`"))?;
        let mut keys = written.as_map().into_iter().flat_map(|prompt| prompt.keys());
        if let Some(key) = keys.find(|key| !key.as_str().is_some_and(|key| KEYS.contains(&key))) {
            let problem =
                Problem::new(key.span, format!("'{key}' is not a keyword of vars_prompt"));
            return Err(problem.suggesting(&key.to_string(), KEYS).into());
        }
        if !run.shared.extra_vars.iter().any(|layer| layer.vars.contains_key(name)) {
            let prompt = resolve(stage, "vars_prompt", written)?;
            answers.set(name, hashed(answer(run, name, &prompt), &prompt, stage)?);
        }
    }
    Ok(Some(Layer::new(Level::VarsPrompt, Arc::new(answers))))
}

fn answer(run: &Run<'_>, name: &Value, prompt: &Value) -> Value {
    let flag = |key| prompt.get(key).and_then(Value::to_flag);
    let is_private = flag("private").unwrap_or(true);
    let default = prompt.get("default").cloned().unwrap_or_default();
    let label = prompt.get("prompt").map_or_else(|| format!("input for {name}"), Value::to_string);
    let question =
        if default.is_null() { format!("{label}: ") } else { format!("{label} [{default}]: ") };
    let ask = |question: &str| run.controller().prompt(question, !is_private);
    let typed = loop {
        let typed = ask(&question);
        if typed.is_none()
            || flag("confirm") != Some(true)
            || ask(&format!("confirm {question}")) == typed
        {
            break typed;
        }
        run.warn(prompt.span, "the two answers differ");
    };
    let answer = match typed {
        None => {
            run.warn(prompt.span, "Not prompting as we are not in interactive mode");
            default.to_string().into()
        }
        Some(text) if text.is_empty() && !default.is_null() => default.to_string().into(),
        Some(text) if flag("unsafe") == Some(true) => text.into(),
        Some(text) => Value::from(text).marked(Marks::TRUSTED),
    };
    answer.at(name.span).marked(if is_private { Marks::SECRET } else { Marks::empty() })
}

fn hashed(answer: Value, prompt: &Value, stage: &Stage) -> Result<Value, Fault> {
    let Some(scheme) = prompt.get("encrypt").filter(|scheme| scheme.is_truthy()) else {
        return Ok(answer);
    };
    let locals = understudy_value::map! {
        "answer" => Value::from(answer.to_string()).marked(Marks::SECRET),
        "scheme" => scheme,
        "salt" => prompt.get("salt"),
        "salt_size" => prompt.get("salt_size"),
    };
    let hashing = Value::from("answer | password_hash(scheme, salt, salt_size)")
        .at(scheme.span)
        .marked(Marks::TRUSTED);
    let mut variables = Variables::of_play(stage);
    variables.locals = Some(&locals);
    Services::new(stage)
        .templar(&variables)
        .expression(&hashing)
        .map_err(|error| Fault::general(error.into()))
}
