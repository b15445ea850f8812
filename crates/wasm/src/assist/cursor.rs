//! What is being typed, judged from the text before the cursor.
//!
//! A file in mid-edit seldom parses, so this goes by indentation alone.

use understudy_playbook::keywords::Entry;

const TASK_LISTS: [&str; 6] = ["tasks", "pre_tasks", "post_tasks", "block", "rescue", "always"];
const CONDITIONS: [&str; 7] =
    ["when", "changed_when", "failed_when", "break_when", "until", "that", "var"];

#[derive(Debug, PartialEq)]
pub(super) enum Context<'a> {
    Keyword(Entry),
    Parameter {
        module: &'a str,
    },
    Choice {
        module: &'a str,
        parameter: &'a str,
    },
    /// After the dots of this path. It is empty at a variable's own name.
    Variable(Vec<&'a str>),
    Filter,
    Test,
    /// A key that is not Ansible's: most likely a variable being defined.
    OwnKey,
    Prose,
}

/// The word that ends `before`, and where it stands.
pub(super) fn read<'a>(path: &str, before: &'a str) -> (&'a str, Context<'a>) {
    let (above, line) = before.rsplit_once('\n').unwrap_or(("", before));
    let head = line.trim_end_matches(is_name);
    (&line[head.len()..], context(path, above, head))
}

fn context<'a>(path: &str, above: &'a str, head: &'a str) -> Context<'a> {
    let opened = head.rfind("{{").max(head.rfind("{%"));
    if opened > head.rfind("}}").max(head.rfind("%}")) {
        return expression(head);
    }
    let (column, text) = unindent(head);
    if text.starts_with('#') || !(path.ends_with(".yml") || path.ends_with(".yaml")) {
        return Context::Prose;
    }
    let parents = parents(above, column);
    let key = text.split_once(": ").map(|(key, _)| key);
    if key.or(parents.first().copied()).is_some_and(|key| CONDITIONS.contains(&key)) {
        return expression(head);
    }
    let entry = |parents| entry(path, above, parents);
    let module = parents
        .split_first()
        .filter(|(_, outer)| matches!(entry(outer), Some(Entry::Task | Entry::Handler)));
    let module = module.map(|(module, _)| *module).filter(|module| *module != "vars");
    match (key, entry(&parents), module) {
        (Some(parameter), None, Some(module)) => Context::Choice { module, parameter },
        _ if !text.chars().all(|c| is_name(c) || c == '.') => Context::Prose,
        (_, Some(entry), _) => Context::Keyword(entry),
        (_, _, Some(module)) => Context::Parameter { module },
        _ => Context::OwnKey,
    }
}

fn expression(head: &str) -> Context<'_> {
    let rest = head.trim_end_matches(|c| is_name(c) || c == '.');
    let mut words = rest.split_whitespace().rev();
    match (words.next(), words.next()) {
        _ if rest.trim_end().ends_with('|') => Context::Filter,
        (Some("is"), _) | (Some("not"), Some("is")) => Context::Test,
        _ => Context::Variable(head[rest.len()..].split_terminator('.').collect()),
    }
}

/// What kind of entry has these keys above it, innermost first.
fn entry(path: &str, above: &str, parents: &[&str]) -> Option<Entry> {
    let in_folder = |name: &str| path.split('/').any(|folder| folder == name);
    let holds_data =
        ["group_vars", "host_vars", "vars", "defaults", "meta"].into_iter().any(in_folder);
    let top_keys = || above.lines().map(unindent).filter(|(column, _)| *column <= 2);
    match parents.first() {
        Some(key) if TASK_LISTS.contains(key) => Some(Entry::Task),
        Some(&"handlers") => Some(Entry::Handler),
        Some(&"roles") => Some(Entry::Role),
        Some(&"loop_control") => Some(Entry::LoopControl),
        Some(_) => None,
        None if holds_data || path.ends_with("simulation.yml") => None,
        None if in_folder("handlers") => Some(Entry::Handler),
        None if in_folder("tasks") => Some(Entry::Task),
        // A file with no more than a name so far is taken for a playbook.
        None => match top_keys()
            .filter_map(|(_, text)| Some(text.split_once(':')?.0))
            .find(|key| *key == "hosts" || understudy_modules::find(key).is_some())
        {
            None | Some("hosts" | "import_playbook") => Some(Entry::Play),
            Some(_) => Some(Entry::Task),
        },
    }
}

/// The keys that enclose a line whose text starts at `column`, innermost first.
fn parents(above: &str, mut column: usize) -> Vec<&str> {
    let mut keys = Vec::new();
    for (start, text) in above.lines().rev().map(unindent) {
        if start < column && !text.is_empty() && !text.starts_with('#') {
            column = start;
            keys.extend(text.split_once(':').map(|(key, _)| key));
        }
    }
    keys
}

/// A list's dash counts as indentation.
fn unindent(line: &str) -> (usize, &str) {
    let text = line.trim_start_matches([' ', '-']);
    (line.len() - text.len(), text)
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_what_is_being_typed() {
        let task = "- hosts: all\n  tasks:\n    - name: x\n      ";
        let cases = [
            ("ansible.builtin.co", Context::Keyword(Entry::Task)),
            ("copy:\n\n        # note\n        de", Context::Parameter { module: "copy" }),
            ("file:\n        state: di", Context::Choice { module: "file", parameter: "state" }),
            ("when: probe.a.r", Context::Variable(vec!["probe", "a"])),
            ("when:\n        - x is not de", Context::Test),
            ("debug:\n        msg: \"{{ x | up", Context::Filter),
            ("vars:\n        po", Context::OwnKey),
            ("register: {{ é }} pro", Context::Prose),
            ("debug:\n  bec", Context::Keyword(Entry::Play)),
        ];
        for (typed, expected) in cases {
            assert_eq!(read("site.yml", &format!("{task}{typed}")).1, expected, "{typed}");
        }
    }

    #[test]
    fn a_file_is_known_by_its_folder_or_its_keys() {
        assert_eq!(read("roles/a/tasks/main.yml", "- co"), ("co", Context::Keyword(Entry::Task)));
        assert_eq!(read("more.yml", "- debug:\n- co").1, Context::Keyword(Entry::Task));
        assert_eq!(read("group_vars/all.yml", "po").1, Context::OwnKey);
        assert_eq!(read("a.j2", "listen {{ po").1, Context::Variable(Vec::new()));
    }
}
