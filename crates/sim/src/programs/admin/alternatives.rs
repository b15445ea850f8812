//! `update-alternatives`

use understudy_system::Result;

use super::words;
use crate::Process;
use crate::files::Node;
use crate::programs::Table;

pub(super) const PROGRAMS: Table = &[("alternatives", run), ("update-alternatives", run)];

/// Names that a real host's packages have registered, and ours have not.
const UNKNOWN: [&str; 9] =
    ["awk", "cc", "editor", "iptables", "ip6tables", "java", "pager", "php", "vi"];

/// Kept as lines: the link, the path chosen by hand or nothing, then `PRIORITY PATH`.
#[derive(Default)]
struct Group {
    link: String,
    manual: String,
    choices: Vec<(i64, String)>,
}

fn run(p: &mut Process) -> Result<i32> {
    let args = words(p.args);
    let (["--install", _, name, _, _]
    | ["--set" | "--remove", name, _]
    | ["--auto" | "--display", name]) = args[..]
    else {
        return p.beyond();
    };
    let record = format!("/var/lib/dpkg/alternatives/{name}");
    let mut group = Group::parse(&p.state(&record));
    match args[..] {
        _ if group.choices.is_empty() && args[0] != "--install" && UNKNOWN.contains(&name) => return p.beyond(),
        _ if group.choices.is_empty() && args[0] != "--install" => return p.fail(2, format!("error: no alternatives for {name}")),
        ["--display", _] => {
            p.print(group.display(name));
            return Ok(0);
        }
        _ if !p.is_root() => return p.fail(2, format!("error: error creating symbolic link '/etc/alternatives/{name}.dpkg-tmp': Permission denied")),
        ["--install", link, _, path, priority] => {
            let Ok(priority) = priority.parse() else { return p.fail(2, "priority must be an integer") };
            if p.existing(path, true).is_err() {
                return p.fail(2, format!("error: alternative path {path} doesn't exist"));
            }
            group.link = link.into();
            group.choices.retain(|(_, it)| it != path);
            group.choices.push((priority, path.into()));
        }
        ["--set", _, path] if !group.choices.iter().any(|(_, it)| it == path) => {
            return p.fail(2, format!("error: alternative {path} for {name} not registered; not setting"));
        }
        ["--set", _, path] => group.manual = path.into(),
        ["--remove", _, path] => group.choices.retain(|(_, it)| it != path),
        _ => group.manual.clear(),
    }
    let (host, selection) = (p.session.host_mut(), format!("/etc/alternatives/{name}"));
    match group.current() {
        Some(path) => {
            let choices: String = group
                .choices
                .iter()
                .map(|(priority, path)| format!("{priority} {path}\n"))
                .collect();
            host.rewrite(&record, format!("{}\n{}\n{choices}", group.link, group.manual));
            host.files.put(&selection, Node::link(path));
            host.files.put(&group.link, Node::link(&selection));
        }
        None => [&record, &selection, &group.link]
            .into_iter()
            .for_each(|path| host.files.put_absent(path)),
    }
    Ok(0)
}

impl Group {
    fn parse(text: &str) -> Self {
        let mut lines = text.lines();
        let [link, manual] = [(); 2].map(|()| lines.next().unwrap_or_default().to_owned());
        let choice = |line: &str| {
            line.split_once(' ')
                .and_then(|(priority, path)| Some((priority.parse().ok()?, path.into())))
        };
        Self { link, manual, choices: lines.filter_map(choice).collect() }
    }

    fn current(&self) -> Option<&str> {
        self.choices
            .iter()
            .rev()
            .max_by_key(|(priority, path)| (*path == self.manual, *priority))
            .map(|(_, path)| path.as_str())
    }

    fn display(&self, name: &str) -> String {
        let current = self.current().unwrap_or_default();
        let mode = if current == self.manual { "manual" } else { "auto" };
        let choices: String = self
            .choices
            .iter()
            .map(|(priority, path)| format!("{path} - priority {priority}\n"))
            .collect();
        format!(
            "{name} - {mode} mode\n  link currently points to {current}\n  link {name} is {}\n{choices}",
            self.link
        )
    }
}
