//! Edits change what they should, and keep every comment.

use understudy_value::{Value, map};

use crate::scenario;

const SIMULATION: &str = "\
# Our hosts
version: 1
hosts:
  all: { os: debian-12 }  # as in production
  web1:
    # The old one
    os: rocky-9 # for now
    files:
      /etc/motd:
        content: |
          hello

          there
    commands:
    - match: appctl  # ours
      rc: 1

  # The database
  db:
";

/// The lines that the edit took out and put in.
fn difference(
    edit: impl FnOnce(&mut understudy_scenario::Scenario) -> Result<(), String>,
) -> Vec<String> {
    let mut scenario = scenario("site.yml", &[("simulation.yml", SIMULATION)]);
    edit(&mut scenario).unwrap();
    let edited = scenario.text("simulation.yml").unwrap();
    let only_in = |sign: char, a: &str, b: &str| {
        Vec::from_iter(
            a.lines()
                .filter(|line| b.lines().all(|it| it != *line))
                .map(|line| format!("{sign}{line}")),
        )
    };
    [only_in('-', SIMULATION, edited), only_in('+', edited, SIMULATION)].concat()
}

#[test]
fn keys_are_set_in_place() {
    let set = |host, keys: &[&str], value: Value| {
        difference(|it| it.set_host_key(host, keys, Some(value)))
    };
    assert_eq!(
        set("web1", &["os"], "alpine".into()),
        ["-    os: rocky-9 # for now", "+    os: alpine # for now"]
    );
    assert_eq!(
        set("all", &["unreachable"], true.into())[1],
        "+  all: { os: debian-12, unreachable: true }  # as in production"
    );
    assert_eq!(
        set("web1", &["files", "/etc/motd", "mode"], "0600".into()),
        ["+        mode: \"0600\""]
    );
    assert_eq!(
        set("db", &["services", "no", "state"], "started".into()),
        ["+    services:", "+      \"no\": { state: started }"]
    );
    assert_eq!(
        set("web2", &["facts", "a"], "x: #y\n".into()),
        ["+  web2:", "+    facts:", "+      a: \"x: #y\\n\""]
    );
}

#[test]
fn a_removal_takes_what_it_leaves_empty() {
    let removed = difference(|it| it.set_host_key("web1", &["files", "/etc/motd"], None));
    assert_eq!(
        removed,
        [
            "-    files:",
            "-      /etc/motd:",
            "-        content: |",
            "-          hello",
            "-          there"
        ]
    );
    assert_eq!(difference(|it| it.set_command("web1", "appctl", None)).len(), 3);
    assert!(difference(|it| it.set_host_key("nobody", &["os"], None)).is_empty());
}

#[test]
fn commands_are_scripted_once() {
    assert_eq!(
        difference(|it| it.set_command("web1", "b *", Some(map! { "rc" => 2 }))),
        ["+    - { match: \"b *\", rc: 2 }"]
    );
    let mut fresh = scenario("plays/site.yml", &[]);
    for _ in 0..2 {
        fresh.add_remedy("hosts:\n  web1:\n    commands:\n      - { match: x, rc: 0 }").unwrap();
    }
    let expected = "version: 1\nhosts:\n  all:\n    commands:\n      - { match: x, rc: 0 }\n";
    assert_eq!(fresh.text("plays/simulation.yml"), Some(expected));
}

#[test]
fn hosts_are_cloned_and_removed() {
    let ini =
        "# ours\r\n[web]\r\nweb1 port=80 # first\r\n[db]\r\ndb[1:2]\r\n[web:vars]\r\nweb1 = x\r\n";
    let yaml =
        "all:\n  children:\n    web:\n      hosts:\n        web1: # first\n          port: 80\n";
    let files = [
        ("a.ini", ini),
        ("b.yml", yaml),
        ("host_vars/web1.yml", "a: 1"),
        ("simulation.yml", SIMULATION),
    ];
    let start = scenario("-i a.ini -i b.yml site.yml", &files);
    let mut edited = start.clone();
    edited.add_host("web2", Some("web1")).unwrap();
    assert_eq!(edited.text("a.ini").unwrap(), ini.replace("[db]", "web2 port=80 # first\r\n[db]"));
    assert_eq!(edited.text("b.yml").unwrap(), format!("{yaml}        web2: {{ port: 80 }}\n"));
    assert_eq!(edited.host_entry("web2"), edited.host_entry("web1"));
    edited.remove_host("web2").unwrap();
    assert_eq!(edited.files.remove("host_vars/web2.yml"), Some("a: 1".into()));
    assert_eq!(edited, start);
    assert!(edited.remove_host("db1").unwrap_err().contains("no line of its own"));
}

#[test]
fn a_first_host_gets_an_inventory() {
    let (mut bare, mut listed) = (scenario("site.yml", &[]), scenario("-i a, site.yml", &[]));
    bare.add_host("web1", None).unwrap();
    listed.add_host("b", Some("a")).unwrap();
    assert_eq!(
        (bare.text("inventory.ini"), &*listed.flags.inventories[0]),
        (Some("web1\n"), "a,b,")
    );
}
