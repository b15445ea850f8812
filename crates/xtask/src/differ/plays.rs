//! Random play structures: blocks, includes, roles, failures, handlers and tags on several hosts.
//!
//! Every task is one that stays on the controller, so the reference runs a case in about a second.
//! The plays stay clear of the reference's races, and of its faults in docs/differences.md.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};
use understudy_case::Case;

use super::{Sample, our_run};
use crate::record::reference_run;
use crate::shell::target_folder;

const INVENTORY: &str = "[web]\nh1 n=1\nh2 n=2 v=host\n[db]\nh3 n=3\nh4 n=4\n[db:vars]\nw=group\n";
const TAGS: &[&str] = &["red", "blue", "red", "blue", "always", "never"];
const HANDLERS: &[&str] = &["first", "second", "third", "topic"];
const CONDITIONS: &[&str] = &[
    "n == 1",
    "n == 2",
    "n == 3",
    "n > 2",
    "n != 1",
    "n is odd",
    "'web' in group_names",
    "true",
    "false",
    "fact is defined",
    "fact is not defined",
    "r is defined and r is changed",
    "r is defined and r is not skipped",
];
const WHO_IS_LEFT: &str =
    "{{ ansible_play_hosts }} {{ ansible_play_batch }} {{ ansible_failed_hosts }}";
const MESSAGES: &[&str] = &[
    "plain",
    "{{ v | default('-') }} {{ w | default('-') }}",
    "{{ v | default('-') }} {{ w | default('-') }} {{ fact | default('-') }}",
    WHO_IS_LEFT,
    "{{ r | default({}) | dict2items | map(attribute='key') | sort }}",
    "{{ ansible_failed_task.name | default('-') }} {{ role_name | default('-') }} {{ item | default('-') }}",
];
const META: &[&str] = &["flush_handlers", "flush_handlers", "flush_handlers", "end_host", "noop"];

/// Each play that disagrees is left as a case, with what the reference made of it. One in which we
/// warn of a known difference is set aside, and another is drawn.
pub(super) fn run(&Sample { seed, count }: &Sample) -> Result<()> {
    let folder = target_folder()?.join("differ");
    fs::create_dir_all(&folder)?;
    let (mut passed, mut failed, mut set_aside) = (0, 0, 0);
    for seed in seed.. {
        if passed + failed == count {
            break;
        }
        let text = case(seed);
        let case = Case::parse(&text).map_err(anyhow::Error::msg)?;
        let ours = our_run(&case)?;
        if ours.stderr.contains("out of step") {
            set_aside += 1;
            continue;
        }
        let expected = case.digest(&reference_run(&case)?);
        if expected == case.digest(&ours) {
            passed += 1;
        } else {
            let file = folder.join(format!("play_{seed}.case"));
            fs::write(&file, format!("{text}-- expected --\n{expected}"))?;
            println!("differs: {}", file.display());
            failed += 1;
        }
    }
    println!("plays: {passed} passed, {failed} failed, {set_aside} set aside");
    ensure!(failed == 0, "we disagree with the reference");
    Ok(())
}

/// A conformance case without its expected output.
fn case(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let harshness = if rng.u32(..3) == 0 { 4 } else { 1 };
    let mut maker = Maker { rng, harshness, files: BTreeMap::new(), count: 0, roles: Vec::new() };
    for _ in 0..maker.rng.usize(..4) {
        maker.role();
    }
    let mut plays: Vec<_> = (0..maker.rng.usize(1..3)).map(|_| maker.play()).collect();
    if maker.chance(50) {
        let roll_call = json!({ "debug": { "msg": WHO_IS_LEFT }, "tags": "always" });
        plays.push(json!({ "hosts": "all", "gather_facts": false, "tasks": [roll_call] }));
    }
    let flags = [
        "",
        "",
        "",
        "",
        " --tags red",
        " --skip-tags blue",
        " --tags blue,untagged",
        " --limit '!h1'",
        " --force-handlers",
        " -e w=extra",
    ];
    // With one fork, the order in which hosts ask for included files is fixed.
    let mut case = format!(
        "# Generated from seed {seed}.\n$ -i inventory.ini site.yml -f 1{}\n",
        maker.pick(&flags)
    );
    case += &format!("-- inventory.ini --\n{INVENTORY}");
    maker.files.insert("site.yml".to_owned(), plays.into());
    for (name, content) in &maker.files {
        case += &format!("-- {name} --\n{}", as_yaml(content, 0));
    }
    case
}

/// One task a line, so that a disagreement is easy to cut down.
fn as_yaml(value: &Value, depth: usize) -> String {
    let Some(entries) = value.as_array().filter(|entries| !entries.is_empty()) else {
        return format!("{value}\n");
    };
    let holds_tasks = |key: &str| {
        key.ends_with("tasks") || ["block", "rescue", "always", "handlers"].contains(&key)
    };
    let indent = "  ".repeat(depth);
    let mut text = String::new();
    for entry in entries {
        let nested = entry
            .as_object()
            .filter(|entry| entry.contains_key("hosts") || entry.contains_key("block"));
        let Some(keywords) = nested else {
            text += &format!("{indent}- {entry}\n");
            continue;
        };
        for (index, (key, inner)) in keywords.iter().enumerate() {
            let start = if index == 0 { "- " } else { "  " };
            text += &match holds_tasks(key) {
                true => format!("{indent}{start}{key}:\n{}", as_yaml(inner, depth + 1)),
                false => format!("{indent}{start}{key}: {inner}\n"),
            };
        }
    }
    text
}

/// Whether a host sees another's failure in the same task depends on which process is quicker.
fn without_race(task: &mut Value) {
    if task.get("failed_when").is_some()
        && task.pointer("/debug/msg").is_some_and(|text| text == WHO_IS_LEFT)
    {
        task["debug"]["msg"] = json!("plain");
    }
}

struct Maker {
    rng: Rng,
    /// Multiplies the chance of each keyword through which one host's failure reaches the others.
    harshness: u32,
    files: BTreeMap<String, Value>,
    count: usize,
    roles: Vec<String>,
}

#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    is_in_role: bool,
    /// Or might be, as a role can be called from anywhere.
    is_in_rescue: bool,
    is_in_always: bool,
}

impl Maker {
    fn play(&mut self) -> Value {
        let place = Place { depth: 0, is_in_role: false, is_in_rescue: false, is_in_always: false };
        let mut play = json!({ "hosts": self.pick(&["all", "all", "all", "web", "h2,db"]), "gather_facts": false });
        self.maybe(12, &mut play, "serial", |this| json!(this.pick(&["1", "2", "50%", "3"])));
        self.maybe(7 * self.harshness, &mut play, "any_errors_fatal", |_| json!(true));
        self.maybe(7 * self.harshness, &mut play, "max_fail_percentage", |this| {
            json!(this.pick(&[0, 25, 49, 60]))
        });
        self.maybe(10, &mut play, "force_handlers", |_| json!(true));
        self.maybe(5, &mut play, "tags", |this| json!(this.pick(TAGS)));
        self.maybe(30, &mut play, "vars", Self::vars);
        self.maybe(20, &mut play, "pre_tasks", |this| this.tasks(2, place));
        if !self.roles.is_empty() {
            self.maybe(60, &mut play, "roles", |this| {
                (0..this.rng.usize(1..4)).map(|_| this.role_entry()).collect()
            });
        }
        play["tasks"] = self.tasks(5, place);
        self.maybe(20, &mut play, "post_tasks", |this| this.tasks(2, place));
        play["handlers"] = HANDLERS[..3].iter().map(|name| self.handler(name)).collect();
        play["handlers"][2]["listen"] = json!("topic");
        self.maybe(15, &mut play["handlers"][0], "changed_when", Self::condition);
        play["handlers"][0]["notify"] = json!("last");
        if let Some(handlers) = play["handlers"].as_array_mut() {
            handlers.push(json!({ "name": "last", "debug": {} }));
        }
        if play.get("pre_tasks").is_none() && self.chance(12) {
            play["pre_tasks"] = json!([{ "meta": self.pick(&["end_play", "end_batch"]), "when": self.pick(&CONDITIONS[..7]) }]);
        }
        play
    }

    fn handler(&mut self, name: &str) -> Value {
        let mut handler = json!({ "name": name, "debug": { "msg": self.pick(MESSAGES) } });
        self.maybe(30, &mut handler, "listen", |_| json!("topic"));
        self.maybe(12, &mut handler, "failed_when", Self::condition);
        self.maybe(10, &mut handler, "when", Self::condition);
        without_race(&mut handler);
        handler
    }

    fn role(&mut self) {
        let name = self.fresh("role");
        let tasks = self.tasks(
            3,
            Place { depth: 1, is_in_role: true, is_in_rescue: true, is_in_always: false },
        );
        let mut parts = json!({ "tasks": tasks });
        self.maybe(50, &mut parts, "defaults", Self::vars);
        self.maybe(30, &mut parts, "vars", Self::vars);
        self.maybe(25, &mut parts, "handlers", |this| {
            let name = this.pick(&HANDLERS[..3]);
            json!([this.handler(name)])
        });
        if !self.roles.is_empty() {
            self.maybe(45, &mut parts, "meta", |this| json!({ "dependencies": [this.role_entry()], "allow_duplicates": this.chance(20) }));
        }
        for (folder, content) in parts.as_object().into_iter().flatten() {
            self.files.insert(format!("roles/{name}/{folder}/main.yml"), content.clone());
        }
        self.roles.push(name);
    }

    fn role_entry(&mut self) -> Value {
        let mut entry = json!({ "role": self.pick(&self.roles.clone()) });
        self.maybe(15, &mut entry, "v", |this| json!(this.fresh("param")));
        self.inherited(&mut entry);
        entry
    }

    fn tasks(&mut self, most: usize, place: Place) -> Value {
        (0..self.rng.usize(1..=most)).map(|_| self.task(place)).collect()
    }

    fn task(&mut self, place: Place) -> Value {
        let inner = Place { depth: place.depth + 1, ..place };
        let mut task = match self.rng.usize(..if place.depth < 3 { 100 } else { 62 }) {
            0..55 => self.module(),
            55..62 if place.is_in_always => json!({ "meta": "flush_handlers" }),
            55..62 if place.is_in_role && self.chance(40) => json!({ "meta": "end_role" }),
            55..62 if place.is_in_rescue => json!({ "meta": "flush_handlers" }),
            55..62 => json!({ "meta": self.pick(META) }),
            62..81 => self.block(inner),
            81..90 => self.include("include_tasks", inner),
            90..94 => json!({ "import_tasks": self.file(inner) }),
            _ if self.roles.is_empty() => self.module(),
            94..98 => self.include("include_role", inner),
            _ => json!({ "import_role": { "name": self.pick(&self.roles.clone()) } }),
        };
        self.inherited(&mut task);
        task
    }

    fn module(&mut self) -> Value {
        let mut task = json!({ "name": self.fresh("task") });
        match self.rng.usize(..10) {
            0..2 => (task["fail"], task["when"]) = (json!({}), self.condition()),
            2 => {
                task["set_fact"] = json!({ self.pick(&["fact", "fact", "v"]): self.fresh("fact") })
            }
            _ => task["debug"] = json!({ "msg": self.pick(MESSAGES) }),
        }
        if self.chance(35) {
            task["changed_when"] = self.condition();
            task["notify"] = json!(self.pick(HANDLERS));
        }
        self.maybe(6, &mut task, "failed_when", Self::condition);
        self.maybe(10, &mut task, "ignore_errors", |this| json!(this.chance(80)));
        self.maybe(20, &mut task, "register", |_| json!("r"));
        self.maybe(10, &mut task, "loop", Self::items);
        self.maybe(7 * self.harshness, &mut task, "run_once", |_| json!(true));
        self.maybe(4, &mut task, "delegate_to", |_| json!("h4"));
        self.maybe(2 * self.harshness, &mut task, "any_errors_fatal", |_| json!(true));
        without_race(&mut task);
        task
    }

    fn block(&mut self, place: Place) -> Value {
        let mut block = json!({ "block": self.tasks(3, place) });
        self.maybe(55, &mut block, "rescue", |this| {
            this.tasks(2, Place { is_in_rescue: true, ..place })
        });
        self.maybe(40, &mut block, "always", |this| {
            this.tasks(2, Place { is_in_always: true, ..place })
        });
        self.maybe(5, &mut block, "ignore_errors", |_| json!(true));
        self.maybe(4 * self.harshness, &mut block, "any_errors_fatal", |_| json!(true));
        self.maybe(3 * self.harshness, &mut block, "run_once", |_| json!(true));
        block
    }

    fn include(&mut self, action: &str, place: Place) -> Value {
        let mut args = match action {
            "include_role" => {
                json!({ "name": self.pick(&self.roles.clone()), "public": self.chance(25), "allow_duplicates": self.chance(80) })
            }
            _ if self.chance(25) => {
                json!({ "file": format!("{{{{ '{}' if n is odd else '{}' }}}}", self.file(place), self.file(place)) })
            }
            _ if self.chance(8) => json!({ "file": "missing.yml" }),
            _ => json!({ "file": self.file(place) }),
        };
        self.maybe(20, &mut args, "apply", |this| {
            let mut apply = json!({});
            this.inherited(&mut apply);
            apply
        });
        let may_loop = !args.to_string().contains("{{");
        let mut task = json!({ action: args });
        self.maybe(if may_loop { 20 } else { 0 }, &mut task, "loop", Self::items);
        task
    }

    fn file(&mut self, place: Place) -> String {
        let (name, tasks) = (self.fresh("file") + ".yml", self.tasks(3, place));
        self.files.insert(name.clone(), tasks);
        name
    }

    fn inherited(&mut self, entry: &mut Value) {
        self.maybe(22, entry, "when", Self::condition);
        self.maybe(18, entry, "tags", |this| json!([this.pick(TAGS)]));
        self.maybe(15, entry, "vars", Self::vars);
    }

    fn vars(&mut self) -> Value {
        json!({ self.pick(&["v", "w"]): self.fresh("var") })
    }

    fn items(&mut self) -> Value {
        self.pick(&[json!([]), json!(["a"]), json!(["a", "b"]), json!("{{ range(n % 3) | list }}")])
    }

    fn condition(&mut self) -> Value {
        json!(self.pick(CONDITIONS))
    }

    fn maybe(
        &mut self,
        percent: u32,
        entry: &mut Value,
        key: &str,
        make: impl FnOnce(&mut Self) -> Value,
    ) {
        if self.chance(percent) {
            entry[key] = make(self);
        }
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("{stem}{}", self.count)
    }
}
