//! Times the work that never leaves the controller: against volant, and as the input grows.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::median;
use super::runners::{self, Runner};
use crate::shell::{program, target_folder};
use crate::tools;

const PLAY: &str = r#"- hosts: all
  gather_facts: false
  vars:
    port: "{{ 8000 + slot | int }}"
    url: "http://{{ inventory_hostname }}:{{ port }}"
    features: [cache, tls, gzip, metrics]
  tasks:
"#;
/// Each is four tasks, in which `#` stands for the number of the repeat.
const PLAIN: &str = r#"  - set_fact: { address_#: "{{ url }}/#", size_#: "{{ slot | int * # }}" }
  - debug: { msg: "{{ address_# }} has {{ features | map('upper') | join(', ') }}" }
  - assert: { that: ["port | int > 7999", "address_# is search('http')"], quiet: true }
  - { debug: { var: size_# }, when: "slot | int is even and 'tls' in features" }
"#;
const HOSTVARS: &str = r#"  - set_fact: { leader_#: "{{ groups.web[0] }}", count_#: "{{ groups.all | length }}" }
  - debug: { msg: "{{ hostvars[groups.web | last].slot }} {{ hostvars[leader_#].count_# }}" }
  - assert: { that: "hostvars[inventory_hostname].slot == slot", quiet: true }
  - { debug: { var: leader_# }, when: "inventory_hostname == groups.web | first" }
"#;
const ORDINARY: &str = r#"  - file: { path: /tmp/app#, state: directory }
  - copy: { dest: /tmp/app#/conf, content: "{{ url }}\n" }
  - lineinfile: { path: /tmp/app#/conf, line: "slot={{ slot }}" }
  - { command: cat /tmp/app#/conf, register: out, changed_when: false }
"#;

/// A project of some size.
#[derive(Clone, Default)]
struct Job {
    hosts: usize,
    tasks: String,
    /// `group_vars/all.yml`
    variables: String,
}

/// Makes a job so many times its usual size.
type Scalable<'a> = &'a dyn Fn(usize) -> Job;

pub(crate) fn run() -> Result<()> {
    ensure!(tools::debian(&[("time", "time")])?, "install GNU time to measure memory");
    let (ours, volant) = (runners::understudy_binary()?, runners::volant()?);
    let ours = |subcommand| Runner {
        name: "Understudy",
        program: ours.clone(),
        subcommand: Some(subcommand),
        environment: Vec::new(),
    };
    let (run, simulate) = (ours("run"), ours("simulate"));
    let job = |hosts, group: &str, tasks: usize| {
        let tasks = (0..tasks / 4).map(|repeat| group.replace('#', &repeat.to_string())).collect();
        Job { hosts, tasks, ..Job::default() }
    };

    let (theirs, own) =
        (measure(&volant, &job(100, PLAIN, 40))?.0, measure(&run, &job(100, PLAIN, 40))?.0);
    println!(
        "\n100 hosts, 40 controller-side tasks: {own:.3} s, and volant {theirs:.3} s: {:.1} times as fast",
        theirs / own
    );
    let (plain, explained) = (
        measure(&simulate, &job(100, ORDINARY, 200))?.0,
        measure(&ours("explain --host web0"), &job(100, ORDINARY, 200))?.0,
    );
    println!(
        "100 hosts, 200 ordinary tasks: {plain:.2} s, and {explained:.2} s with explanations\n"
    );

    let edit = |lines| {
        format!(
            "  - copy: {{ dest: /tmp/big, content: \"{{{{ range({lines}) | join(nl) }}}}\" }}\n    vars: {{ nl: \"\\n\" }}\n  - lineinfile: {{ path: /tmp/big, regexp: ^77$, line: x }}\n"
        )
    };
    let looped = |items| {
        format!(
            "  - {{ debug: {{ msg: \"{{{{ item }}}}\" }}, loop: \"{{{{ range({items}) | list }}}}\", register: out }}\n"
        )
    };
    let variables = |megabytes: usize| {
        (0..megabytes * 10_000)
            .map(|index| format!("name_{index:06}: {{ id: {index}, text: {} }}\n", "x".repeat(63)))
            .collect()
    };
    let alone = |tasks| Job { hosts: 1, tasks, ..Job::default() };
    let grown: [(&str, &Runner, Scalable<'_>); 8] = [
        ("100 hosts, 40 controller-side tasks", &run, &|times| job(100 * times, PLAIN, 40)),
        ("The same, reading `hostvars` and `groups`", &run, &|times| {
            job(100 * times, HOSTVARS, 40)
        }),
        ("100 simulated hosts, 200 ordinary tasks", &simulate, &|times| {
            job(100 * times, ORDINARY, 200)
        }),
        ("500 simulated hosts, 4 ordinary tasks", &simulate, &|times| {
            job(500 * times, ORDINARY, 4)
        }),
        ("200 ordinary tasks, 10 simulated hosts", &simulate, &|times| {
            job(10, ORDINARY, 200 * times)
        }),
        ("1,000 items in a loop", &simulate, &|times| alone(looped(1000 * times))),
        ("1 MB of variables", &simulate, &|times| Job {
            variables: variables(times),
            ..job(10, PLAIN, 4)
        }),
        ("10,000 lines in an edited file", &simulate, &|times| alone(edit(10_000 * times))),
    ];
    println!(
        "| Job | Time | With the first number times ten | Ratio | Memory then |\n| --- | --- | --- | --- | --- |"
    );
    for (name, runner, make) in grown {
        let ((small, _), (large, megabytes)) =
            (measure(runner, &make(1))?, measure(runner, &make(10))?);
        println!(
            "| {name} | {small:.3} s | {large:.2} s | {:.1} | {megabytes} MB |",
            large / small
        );
    }
    Ok(())
}

/// The median in seconds, and the peak memory in megabytes.
fn measure(runner: &Runner, job: &Job) -> Result<(f64, u64)> {
    let folder = target_folder()?.join("bench");
    write(job, &folder)?;
    let seconds = median(|| {
        let mut command = program("time");
        command
            .args(["-f", "%M", "-o", "memory"])
            .arg(&runner.program)
            .args(runner.subcommand.iter().flat_map(|words| words.split(' ')));
        command
            .args(["-i", "inventory.ini", "site.yml"])
            .envs(runner.environment.clone())
            .current_dir(&folder);
        let started = Instant::now();
        let status = command.stdout(fs::File::create(folder.join("output"))?).status()?;
        ensure!(status.success(), "{} failed in {}", runner.name, folder.display());
        Ok(started.elapsed().as_secs_f64())
    })?;
    let kilobytes: u64 =
        fs::read_to_string(folder.join("memory"))?.trim().parse().context("GNU time's report")?;
    Ok((seconds, kilobytes / 1024))
}

fn write(job: &Job, folder: &Path) -> Result<()> {
    let hosts: String = (0..job.hosts).map(|slot| format!("web{slot} slot={slot}\n")).collect();
    fs::create_dir_all(folder.join("group_vars"))?;
    fs::write(folder.join("inventory.ini"), format!("[web]\n{hosts}"))?;
    fs::write(folder.join("group_vars/all.yml"), &job.variables)?;
    Ok(fs::write(folder.join("site.yml"), format!("{PLAY}{}", job.tasks))?)
}
