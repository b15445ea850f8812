//! `community.general.alternatives`

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "alternatives",
    collection: "community.general",
    summary: "Choose which of several programs a generic name stands for",
    diff_mode: Support::Full,
    parameters: &[
        text("name", "The generic name").required(),
        path("path", "The program"),
        path("link", "The link that leads to it; needed for a new name"),
        int("priority", "Its rank in automatic mode; 50 for a new one"),
        text("state", "`present` only registers it; `auto` lets the ranks choose")
            .choices(&["present", "selected", "auto", "absent"])
            .default("selected"),
        text("family", "A group of alternatives, on Red Hat").unimplemented(),
        raw("subcommands", "Links that follow this one").aliases(&["slaves"]).unimplemented(),
    ],
    rules: &[Rule::OneOf(&["path", "family"])],
    run: Some(run),
    ..Module::DEFAULT
};

const PROGRAM: &str = "update-alternatives";

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, path, state) = (args.str("name"), args.str("path"), args.str("state"));
    let shown = host.consult([PROGRAM, "--display", name])?;
    let shown = shown.out();
    let after = |words: &str| shown.lines().find_map(|line| line.trim().strip_prefix(words));
    let rank =
        after(&format!("{path} - ")).and_then(|rest| rest.rsplit(' ').next()?.parse::<i64>().ok());
    let (current, is_manual) = (
        after("link currently points to "),
        after(&format!("{name} - ")).is_some_and(|it| it.contains("manual")),
    );
    let priority = args.int("priority").or(rank).unwrap_or(50).to_string();
    let link = args.filled("link").or(after(&format!("link {name} is ")));
    let mut steps: Vec<(Vec<&str>, String)> = Vec::new();
    if state == "absent" {
        steps.extend(rank.map(|_| {
            (vec!["--remove", name, path], format!("Remove alternative '{path}' from '{name}'."))
        }));
    } else if rank.is_none_or(|rank| rank.to_string() != priority) {
        if !host.exists(path)? {
            return fail!("Specified path {path} does not exist");
        }
        let link = link.ok_or_else(|| {
            Failure::new(
                "Needed to install the alternative, but unable to do so as we are missing the link",
            )
        })?;
        steps.push((
            vec!["--install", link, name, path, &priority],
            format!("Install alternative '{path}' for '{name}'."),
        ));
    }
    if state == "selected" && current != Some(path) {
        steps.push((vec!["--set", name, path], format!("Set alternative '{path}' for '{name}'.")));
    } else if state == "auto" && is_manual {
        steps.push((vec!["--auto", name], format!("Set alternative to auto for '{name}'.")));
    }
    for (argv, _) in &steps {
        host.insist(host.tool([PROGRAM].iter().chain(argv).copied()))?;
    }
    if host.changed {
        host.set_diff(map! { "before" => map! { "path" => current }, "after" => map! { "path" => path, "state" => state } });
    }
    Ok(
        map! { "msg" => steps.into_iter().map(|(_, message)| message).collect::<Vec<_>>().join(" ") },
    )
}
