//! What happened in a run, as the variables that a check's conditions read.

use understudy_insight::{Coverage, Mark};
use understudy_scenario::Recording;
use understudy_trace::{Attempt, Cell, Status, Step};
use understudy_value::{Map, Marks, Value, map};

/// The variables that are the same on every host.
pub(crate) fn of_run(recording: &Recording, coverage: Option<&Coverage>) -> Map {
    let hosts = recording.rehearsal.job.inventory().hosts();
    let hosts: Map = hosts.map(|host| (host.clone(), of_host(recording, host, coverage))).collect();
    let findings =
        coverage.map_or_else(|| recording.run.findings(), |coverage| coverage.findings.clone());
    let mut variables = map! {
        "exit_code" => recording.finished.exit_code,
        "findings" => findings.iter().map(|finding| finding.rule.name()).collect::<Value>(),
        "hosts" => hosts,
    };
    variables.extend(coverage.map(|coverage| ("coverage".into(), coverage.all.percent().into())));
    // What a learner's project printed is data, whatever braces it holds.
    variables
        .values_mut()
        .for_each(|value| value.update_all(&mut |inner| inner.marks = Marks::empty()));
    variables
}

fn of_host(recording: &Recording, host: &str, coverage: Option<&Coverage>) -> Map {
    let inventory = recording.rehearsal.job.inventory();
    let view = recording.rehearsal.simulation.view(host);
    let rows = recording.run.rows().iter();
    let cells: Vec<(&Step, &Cell)> =
        rows.filter_map(|row| Some((&*row.step, row.entries.get(host)?.cell()?))).collect();
    let count = |wanted: fn(&Cell) -> bool| cells.iter().filter(|(_, cell)| wanted(cell)).count();
    let layers = inventory.layers(host).unwrap_or_default();
    let files = view.files.iter().filter(|file| !file.is_preset).map(|file| {
        let mode = format!("{:04o}", file.mode);
        (&file.path, map! { "text" => file.text.as_ref(), "mode" => mode, "owner" => &file.owner, "group" => &file.group })
    });
    let state = |key| view.state.get(key).cloned().unwrap_or_else(|| Map::new().into());
    let mut variables = map! {
        "host" => host,
        "os" => &view.os,
        "group_names" => inventory.group_names(host),
        "given" => layers.iter().flat_map(|layer| Map::clone(&layer.vars)).collect::<Map>(),
        "tasks" => cells.iter().map(|(step, cell)| (&step.name, Mark::of_cell(cell).word())).collect::<Map>(),
        "said" => cells.iter().filter(|(step, _)| step.module() == "debug").flat_map(|(_, cell)| said(cell)).collect::<Value>(),
        "changed" => count(|cell| cell.outcome.status == Status::Changed),
        "skipped" => count(|cell| cell.outcome.status == Status::Skipped),
        "failed" => count(|cell| cell.outcome.status.is_failure()),
        "wrote" => count(|cell| cell.outcome.wrote),
        "files" => files.collect::<Map>(),
        "packages" => state("packages"),
        "services" => state("services"),
        "users" => state("users"),
    };
    if let Some(coverage) = coverage {
        let own = coverage.tasks.iter().filter(|task| task.host == host);
        variables.set("verdicts", own.map(|task| task.verdict.word()).collect::<Value>());
    }
    variables
}

fn said(cell: &Cell) -> Vec<&Value> {
    let attempts: Vec<&Attempt> = if cell.items.is_empty() {
        vec![&cell.outcome]
    } else {
        cell.items.iter().map(|item| &**item).collect()
    };
    let printed = attempts
        .into_iter()
        .filter(|attempt| matches!(attempt.status, Status::Ok | Status::Changed));
    // After `changed` and `failed` comes the message, or the variable under its own name.
    printed.filter_map(|attempt| attempt.result.as_map()?.values().nth(2)).collect()
}
