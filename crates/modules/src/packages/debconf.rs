//! `debconf`

use itertools::Itertools;

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "debconf",
    summary: "Answer, or list, the questions that a Debian package asks",
    diff_mode: Support::Full,
    parameters: &[
        text("name", "The package").aliases(&["pkg"]).required(),
        text("question", "The question").aliases(&["selection", "setting"]),
        text("vtype", "The type of its answer").choices(&[
            "boolean",
            "error",
            "multiselect",
            "note",
            "password",
            "seen",
            "select",
            "string",
            "text",
            "title",
        ]),
        raw("value", "The answer").aliases(&["answer"]),
        flag("unseen", "Let the question be asked all the same").default("false"),
    ],
    rules: &[Rule::Together(&["question", "vtype", "value"])],
    run: Some(run),
    ..Module::DEFAULT
};

const HIDDEN: &str = "(password omitted)";

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, kind) = (args.str("name"), args.str("vtype"));
    let shown = succeeded(host.consult(["debconf-show", "--", name])?)?;
    let shown = shown.out();
    let pairs = shown.lines().filter_map(|line| line.split_once(':'));
    let before: Map = pairs
        .map(|(question, answer)| (question.trim_start_matches(['*', ' ']), answer.trim()))
        .collect();
    let unchanged = map! { "msg" => "", "current" => before.clone() };
    let (Some(question), Some(value)) = (args.text("question"), args.get("value")) else {
        return Ok(unchanged);
    };
    let answer = match kind {
        "boolean" => value.to_string().to_lowercase(),
        _ => value.listed().iter().map(Value::to_string).sorted().join(", "),
    };
    if [name, question, &answer].iter().any(|text| text.contains('\n')) {
        return fail!("a package, a question or an answer cannot hold a line break");
    }
    let old = match (before.text(question), kind) {
        (Some(_), "password") => Some(password(host, name, question)?),
        (Some(old), "multiselect") => Some(old.split(", ").sorted().join(", ")),
        (old, _) => old.map(Into::into),
    };
    if old.as_ref() == Some(&answer) {
        return Ok(unchanged);
    }
    let command =
        host.tool(["debconf-set-selections"].into_iter().chain(args.is("unseen").then_some("-u")));
    let output = host.insist(command.with_stdin(format!("{name} {question} {kind} {answer}\n")))?;
    let previous = map! { question => before.text(question).unwrap_or_default() };
    let current = map! { question => if kind == "password" { HIDDEN } else { &answer } };
    host.set_diff(map! { "before" => previous.clone(), "after" => current.clone() });
    Ok(map! { "msg" => output.err(), "previous" => previous, "current" => current })
}

fn password(host: &Host, package: &str, question: &str) -> Outcome<String> {
    let reply = host.system().query(
        &host.tool(["debconf-communicate", package]).with_stdin(format!("GET {question}\n")),
    )?;
    Ok(reply.out().strip_prefix("0 ").unwrap_or_default().trim_end_matches('\n').into())
}
