//! Ordinary projects, of any size.

use super::project::{Project, numbered};

const PLAY: &str = r#"- hosts: all
  gather_facts: false
  vars:
    port: "{{ 8000 + slot | int }}"
    url: "http://{{ inventory_hostname }}:{{ port }}"
    features: [cache, tls, gzip, metrics]
  tasks:
"#;
/// Each is four tasks, in which `#` stands for the number of the repeat.
pub(super) const PLAIN: &str = r#"  - set_fact: { address_#: "{{ url }}/#", size_#: "{{ slot | int * # }}" }
  - debug: { msg: "{{ address_# }} has {{ features | map('upper') | join(', ') }}" }
  - assert: { that: ["port | int > 7999", "address_# is search('http')"], quiet: true }
  - { debug: { var: size_# }, when: "slot | int is even and 'tls' in features" }
"#;
pub(super) const HOSTVARS: &str = r#"  - set_fact: { leader_#: "{{ groups.web[0] }}", count_#: "{{ groups.all | length }}" }
  - debug: { msg: "{{ hostvars[groups.web | last].slot }} {{ hostvars[leader_#].count_# }}" }
  - assert: { that: "hostvars[inventory_hostname].slot == slot", quiet: true }
  - { debug: { var: leader_# }, when: "inventory_hostname == groups.web | first" }
"#;
pub(super) const ORDINARY: &str = r#"  - file: { path: /tmp/app#, state: directory }
  - copy: { dest: /tmp/app#/conf, content: "{{ url }}\n" }
  - lineinfile: { path: /tmp/app#/conf, line: "slot={{ slot }}", create: true }
  - { command: cat /tmp/app#/conf, register: out, changed_when: false }
"#;

pub(super) fn repeated(hosts: usize, group: &str, tasks: usize) -> Project {
    play(hosts, &numbered(tasks / 4, |repeat| group.replace('#', &repeat.to_string())))
}

pub(super) fn looped(items: usize) -> Project {
    let task =
        r#"  - { debug: { msg: "{{ item }}" }, loop: "{{ range(#) | list }}", register: out }"#;
    play(1, &task.replace('#', &items.to_string()))
}

pub(super) fn variables(megabytes: usize) -> Project {
    let line = |index| format!("name_{index:06}: {{ id: {index}, text: {} }}\n", "x".repeat(63));
    repeated(10, PLAIN, 4).with("group_vars/all.yml", numbered(megabytes * 10_000, line))
}

pub(super) fn edited(lines: usize) -> Project {
    let tasks = "  - copy: { dest: /tmp/big, src: big }
  - lineinfile: { path: /tmp/big, regexp: ^77$, line: x }
  - replace: { path: /tmp/big, regexp: 00$, replace: y }";
    play(1, tasks).with("files/big", numbered(lines, |line| format!("{line}\n")))
}

fn play(hosts: usize, tasks: &str) -> Project {
    let hosts = numbered(hosts, |slot| format!("web{slot} slot={slot}\n"));
    Project::default()
        .with("inventory.ini", format!("[web]\n{hosts}"))
        .with("site.yml", format!("{PLAY}{tasks}"))
}
