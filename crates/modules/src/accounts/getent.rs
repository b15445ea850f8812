//! `getent`

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "getent",
    summary: "Read a name-service database into `ansible_facts.getent_DATABASE`",
    writes: false,
    parameters: &[
        text("database", "Such as `passwd`, `group` or `hosts`").required(),
        text("key", "The entry to read; all of them if left out"),
        text("split", "What separates the fields"),
        flag("fail_key", "Fail if the key is not there").default("true"),
        text("service", "The source to ask, such as `files`").unimplemented(),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

const NOT_FOUND: &str = "One or more supplied key could not be found in the database.";

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (database, key) = (args.str("database"), args.text("key"));
    let Some(lines) = host.system().entries(database, key)? else {
        return fail!("Missing arguments, or database unknown.");
    };
    let facts =
        |entries: Map| map! { "ansible_facts" => map! { format!("getent_{database}") => entries } };
    match key.filter(|_| lines.is_empty()) {
        Some(_) if args.is("fail_key") => fail!("{NOT_FOUND}"),
        Some(key) => Ok(facts(map! { key => Value::null() })
            .into_iter()
            .chain(map! { "msg" => NOT_FOUND })
            .collect()),
        None => {
            let has_colons = matches!(database, "passwd" | "shadow" | "group" | "gshadow");
            Ok(facts(entries(&lines, args.filled("split").or(has_colons.then_some(":")))))
        }
    }
}

/// A key that comes more than once has a list of its records.
fn entries(lines: &[String], separator: Option<&str>) -> Map {
    let mut entries = Map::new();
    for line in lines {
        let fields: Vec<&str> = separator
            .map_or_else(|| line.split_whitespace().collect(), |it| line.split(it).collect());
        let Some((&key, record)) = fields.split_first() else { continue };
        let record: Value = record.iter().copied().collect();
        let value = match entries.get(key) {
            None => record,
            Some(old) if old.listed().first().is_some_and(|it| it.as_list().is_some()) => {
                old.listed().iter().chain([&record]).collect()
            }
            Some(old) => [old, &record].into_iter().collect(),
        };
        entries.set(key, value);
    }
    entries
}
