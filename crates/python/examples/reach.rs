//! How the tasks in some folders would be run: natively, in Python, or not at all.
#![allow(clippy::print_stdout)]

use std::collections::BTreeMap;
use std::sync::Arc;

use understudy_controller::Controller;
use understudy_local::LocalController;
use understudy_playbook::keywords::Entry;
use understudy_project::{Project, Settings};
use understudy_python::Library;
use understudy_text::path;
use understudy_value::{Map, Problem, Value};

const LEFT_OUT: [&str; 5] = ["test", "tests", "molecule", "vars", "defaults"];
const SECTIONS: [&str; 7] =
    ["pre_tasks", "tasks", "post_tasks", "handlers", "block", "rescue", "always"];

fn main() -> Result<(), Problem> {
    let controller = Arc::new(LocalController::default());
    let project = Arc::new(Project::new(controller.clone(), Settings::load(&*controller)?)?);
    let (mut ways, mut causes) = (BTreeMap::<_, u32>::new(), BTreeMap::<_, u32>::new());
    for folder in std::env::args().skip(1) {
        let (library, mut tasks) = (Library::new(project.clone()), Vec::new());
        search(&project, &library, &project.absolute(&folder), &mut tasks);
        for (name, args) in tasks.iter().filter_map(action) {
            let way = match library.stand_in(&name, &args).map(|it| library.check(&it, &[])) {
                None => "native",
                Some(Ok(())) => "Python",
                Some(Err(lack)) => {
                    *causes.entry(lack.cause).or_default() += 1;
                    "unsupported"
                }
            };
            *ways.entry(way).or_default() += 1;
        }
    }
    causes.iter().for_each(|(cause, count)| println!("{count:5} {cause}"));
    let total = f64::from(ways.values().sum::<u32>());
    for (way, count) in ways {
        println!("| {way} | {count} | {:.1}% |", f64::from(count) * 100.0 / total);
    }
    Ok(())
}

fn search(project: &Project, library: &Library, folder: &str, tasks: &mut Vec<Map>) {
    let controller: &dyn Controller = &**project.controller();
    library.add_home(folder);
    let holds_tasks = path::parts(folder).any(|part| ["tasks", "handlers"].contains(&part));
    for name in controller.list(folder).unwrap_or_default() {
        let file = path::join(folder, &name);
        if name.starts_with('.')
            || LEFT_OUT.contains(&&*name)
            || controller.link_target(&file).is_some()
        {
            continue;
        }
        if controller.is_dir(&file) {
            search(project, library, &file, tasks);
        } else if matches!(path::splitext(&name).1, ".yml" | ".yaml")
            && let Ok(list) = project.load_yaml(&file)
        {
            gather(&list, holds_tasks, tasks);
        }
    }
}

fn gather(list: &Value, are_tasks: bool, tasks: &mut Vec<Map>) {
    for entry in list.as_list().into_iter().flatten().filter_map(Value::as_map) {
        if entry.contains_key("hosts") || are_tasks && entry.contains_key("block") {
            SECTIONS.iter().filter_map(|it| entry.get(*it)).for_each(|it| gather(it, true, tasks));
        } else if are_tasks {
            tasks.push(entry.clone());
        }
    }
}

/// `None` if the module's name is a template.
fn action(task: &Map) -> Option<(String, Map)> {
    if let Some(given) = task.get("action").or(task.get("local_action")) {
        let line =
            given.get("module").unwrap_or(given).as_str().filter(|it| !it.starts_with('{'))?;
        return Some((line.split_whitespace().next()?.to_owned(), Map::new()));
    }
    let is_module = |key: &str| !Entry::Handler.takes(key) && !key.starts_with("with_");
    let (name, args) = task.iter().find(|(key, _)| key.as_str().is_some_and(is_module))?;
    Some((name.to_string(), args.as_map().cloned().unwrap_or_default()))
}
