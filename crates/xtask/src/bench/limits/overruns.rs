//! Projects that go past a limit, each by the costliest way known.

use crate::bench::project::{Project, numbered};

/// A name, words that the refusal must hold, and the project.
type Overrun = (&'static str, &'static str, fn() -> Project);

pub(super) const ALL: &[Overrun] = &[
    ("file-size", "32 MB", || variables("# padding\n".repeat(3_400_000))),
    ("template-file-size", "32 MB", || {
        Project::of_tasks("- template: {src: big.j2, dest: /tmp/big}")
            .with("big.j2", "some text\n".repeat(3_400_000))
    }),
    ("yaml-nesting", "100", || variables(format!("a: {}", "[".repeat(1_000_000)))),
    ("yaml-aliases", "aliases repeat", || {
        let doubling = numbered(60, |n| format!("a{}: &a{0} [*a{n}, *a{n}]\n", n + 1));
        variables(format!("a0: &a0 x\n{doubling}"))
    }),
    ("integer-digits", "4300", || variables(format!("a: {}", "7".repeat(10_000_000)))),
    ("import-depth", "200 deep", || recursive("- import_tasks: again.yml\n")),
    ("include-depth", "600 deep", || recursive("- include_tasks: again.yml\n")),
    ("include-fan-out", "600 deep", || recursive("- {include_tasks: again.yml, loop: [1, 2]}\n")),
    ("include-rescued", "600 deep", || {
        recursive("- block: [include_tasks: again.yml]\n  rescue: [include_tasks: again.yml]\n")
    }),
    ("role-depth", "600 deep", || {
        let tasks = "- include_role: {name: again}\n";
        Project::of_tasks(tasks).with("roles/again/tasks/main.yml", tasks)
    }),
    ("tasks", "100000 tasks", || Project::of_tasks(&"- debug: {msg: a}\n".repeat(100_001))),
    ("tasks-by-imports", "100000 tasks", || {
        doubling(|n| (format!("{n}.yml"), format!("- import_tasks: {}.yml\n", n + 1).repeat(2)))
            .with("site.yml", "- {hosts: all, tasks: [import_tasks: 0.yml]}")
            .with("40.yml", "- ping:")
    }),
    ("tasks-by-playbooks", "100000 tasks", || {
        doubling(|n| (format!("{n}.yml"), format!("- import_playbook: {}.yml\n", n + 1).repeat(2)))
            .with("site.yml", "- import_playbook: 0.yml")
            .with("40.yml", "- hosts: all")
    }),
    ("roles-by-dependencies", "10000 roles", || {
        let meta = |n: usize| format!("dependencies: [r{n}, {{role: r{n}, side: b}}]");
        doubling(|n| (format!("roles/r{n}/meta/main.yml"), meta(n + 1)))
            .with("site.yml", "- {hosts: all, roles: [r0]}")
            .with("roles/r40/tasks/main.yml", "- ping:")
    }),
    ("hosts", "100000 hosts", || inventory(numbered(100_001, |n| format!("web{n} slot={n}\n")))),
    ("hosts-by-range", "100000 hosts", || inventory("web[0:99999][0:99999]")),
    ("host-mentions", "1000000", || inventory(numbered(99, |n| format!("[g{n}]\nw[1:99999]\n")))),
    ("groups", "20000 groups", || inventory(numbered(20_001, |n| format!("[g{n}]\nweb0\n")))),
    ("host-name", "1024 bytes", || inventory("w".repeat(1_000_000))),
    ("variable-folders", "12", || {
        Project::of_tasks("- ping:")
            .with(format!("group_vars/all/{}a.yml", "d/".repeat(20)), "a: 1")
    }),
    ("regex-groups", "250 groups", || template("{{ 'a' is search('(a)?' * 251) }}")),
    ("regex", "10000000 steps", || template(r"{{ ('a' * 60) is search('(a|a?)+\1b') }}")),
    ("sequence", "1000000", || Project::of_tasks("- {ping: , with_sequence: end=1000000000}")),
    ("nested", "1000000", || template("{{ q('nested', range(9999) | list, range(9999) | list) }}")),
    ("copy-folders", "64", || {
        Project::of_tasks("- copy: {src: d, dest: /tmp}").with("d/".repeat(70) + "a", "")
    }),
    ("template-work", "too much work", || {
        template("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")
    }),
    ("template-kept-text", "too much work", || {
        template(
            "{% set l = [] %}{% for n in range(999) %}{{ l.append('a' * 10 ** 7) }}{% endfor %}",
        )
    }),
    ("template-kept-lists", "too much work", || {
        template(
            "{% set l = [] %}{% for n in range(999) %}{{ l.append([n] * 10 ** 6) }}{% endfor %}",
        )
    }),
    ("variables-doubling", "The template", || {
        let doubling =
            numbered(60, |n| format!("a{}: ['{{{{ a{n} }}}}', '{{{{ a{n} }}}}']\n", n + 1));
        template("{{ a60 }}").with("group_vars/all.yml", format!("a0: x\n{doubling}"))
    }),
    ("template-text", "64 MB", || template("{{ 'a' * 10 ** 10 }}")),
    ("template-list", "2000000 items", || template("{{ range(10 ** 10) | list }}")),
    ("template-integer", "16384 bits", || template("{{ 9 ** (9 ** 9) }}")),
    ("template-depth", "400 levels", || {
        template("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}")
    }),
    ("template-brackets", "nest", || {
        template(&format!("{{{{ {}1{} }}}}", "(".repeat(100), ")".repeat(100)))
    }),
    ("template-operators", "300", || template(&format!("{{{{ {}1 }}}}", "1 + ".repeat(100_000)))),
    ("json-query", "100", || template("{{ {} | json_query('a.' * 9999 ~ 'a') }}")),
    ("password-rounds", "5000000", || template("{{ 'a' | password_hash(rounds=10 ** 8) }}")),
    ("share-size", "16 MiB", || variables("# padding\n".repeat(1_700_000))),
    ("share-files", "5000 files", || {
        let project = Project::of_tasks("- copy: {src: many, dest: /tmp}");
        (0..5_001).fold(project, |project, n| project.with(format!("files/many/{n}"), ""))
    }),
    ("simulated-file", "256 MiB", || {
        let grow = "- {shell: cat part >> whole, loop: [1, 2, 3, 4, 5, 6]}";
        Project::of_tasks(&format!(
            "- shell: echo 12345 > part; for n in $(seq 23); do cat part >> part; done\n{grow}"
        ))
    }),
    ("shell-output", "1000000 steps", || {
        shell("echo a > f; while :; do cat f f > g; mv g f; done")
    }),
    ("shell-steps", "1000000 steps", || shell("while :; do :; done")),
    ("shell-depth", "64", || shell("f() { f; }; f")),
    ("shell-size", "1 MiB", || shell(&"true; ".repeat(200_000))),
    ("shell-brackets", "brackets", || shell(&format!("echo {}", "$(echo ".repeat(5_000)))),
    ("shell-blocks", "blocks", || shell(&"if true; then ".repeat(5_000))),
    ("retries", "10000 retries", || {
        Project::of_tasks("- {ping: , until: false, retries: 1000000000, delay: 0}")
    }),
];

fn variables(text: String) -> Project {
    Project::of_tasks("- debug: {var: a}").with("group_vars/all.yml", text)
}

fn inventory(text: impl Into<String>) -> Project {
    Project::of_tasks("- ping:").with("inventory.ini", text)
}

fn template(text: &str) -> Project {
    Project::of_tasks(&format!("- debug:\n    msg: |-\n      {text}"))
}

fn shell(script: &str) -> Project {
    Project::of_tasks(&format!("- shell: |\n    {script}"))
}

fn recursive(tasks: &str) -> Project {
    Project::of_tasks(tasks).with("again.yml", tasks)
}

/// Forty files, each of which asks twice for the next.
fn doubling(file: impl Fn(usize) -> (String, String)) -> Project {
    (0..40).map(file).fold(Project::of_tasks(""), |project, (path, text)| project.with(path, text))
}
