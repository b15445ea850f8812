//! Ansible's output, reduced to the lines that must match.

use understudy_value::{FileName, json, yaml};

const BANNERS: [&str; 4] = ["PLAY", "TASK", "RUNNING HANDLER", "NO MORE HOSTS LEFT"];
const STATUSES: [&str; 5] = ["ok", "changed", "skipping", "fatal", "failed"];
const NOTICES: [&str; 2] = ["...ignoring", "skipping: no hosts matched"];

/// Banners, status lines, `debug` results, diffs and the recap. Hosts are sorted within a task.
pub(crate) fn plays(stdout: &str) -> Vec<String> {
    let mut digest = Digest::default();
    let mut lines = stdout.lines();
    while let Some(line) = lines.next() {
        digest.read(line.trim_end(), &mut lines);
    }
    digest.end_task();
    digest.lines
}

#[derive(Default)]
struct Digest<'t> {
    lines: Vec<String>,
    /// The current task's lines, each with the host that it is sorted by.
    task: Vec<(&'t str, String)>,
    host: &'t str,
    /// An error's excerpt can look like a diff.
    in_error: bool,
}

impl<'t> Digest<'t> {
    fn read(&mut self, line: &'t str, following: &mut impl Iterator<Item = &'t str>) {
        if let Some(banner) = banner(line) {
            self.end_task();
            self.lines.push(banner.to_owned());
            (self.host, self.in_error) = ("", false);
        } else if let Some((status, host)) = status(line) {
            (self.host, self.in_error) = (host, false);
            let kept = match line.strip_suffix(" => {") {
                _ if status.starts_with('f') => {
                    line.split_once(" => {").map_or(line, |(head, _)| head).to_owned()
                }
                Some(head) => format!("{head} => {}", result(following)),
                None => line.to_owned(),
            };
            self.task.push((host, kept));
        } else if line.starts_with("included: ") {
            self.task.push(("~", with_hosts_sorted(line)));
        } else if let Some(host) = line.strip_prefix("FAILED - RETRYING: [").and_then(host_name) {
            self.task.push((host, line.to_owned()));
        } else if NOTICES.iter().any(|notice| line.starts_with(notice)) {
            self.task.push((self.host, line.to_owned()));
        } else if is_recap(line) {
            self.lines.push(squeezed(line));
        } else if line.starts_with("[ERROR]") {
            self.in_error = true;
        } else if is_diff(line) && !self.in_error {
            self.task.push(("", line.to_owned()));
        }
    }

    fn end_task(&mut self) {
        self.task.sort_by_key(|(host, _)| *host);
        self.lines.extend(self.task.drain(..).map(|(_, line)| line));
    }
}

fn banner(line: &str) -> Option<&str> {
    let title = line.strip_suffix("***")?.trim_end_matches('*').strip_suffix(' ')?;
    BANNERS.iter().any(|start| title.starts_with(start)).then_some(title)
}

fn status(line: &str) -> Option<(&str, &str)> {
    let (status, rest) = line.split_once(": [").filter(|(status, _)| STATUSES.contains(status))?;
    Some((status, host_name(rest)?))
}

fn host_name(text: &str) -> Option<&str> {
    text.split_once([']', ' ']).map(|(host, _)| host)
}

/// The rest of a JSON object, on one line and with its keys sorted.
fn result<'t>(following: &mut impl Iterator<Item = &'t str>) -> String {
    let lines: Vec<_> =
        ["{"].into_iter().chain(following.take_while(|line| *line != "}")).chain(["}"]).collect();
    // Unlike `json::parse`, this keeps integers of any size.
    match yaml::parse(&lines.join("\n"), FileName::new("<result>"), false) {
        Ok(value) => json::dump(&value, json::Style { sort_keys: true, ..json::Style::default() }),
        Err(_) => lines.join(" "),
    }
}

fn with_hosts_sorted(line: &str) -> String {
    let Some((file, rest)) = line.split_once(" for ") else { return line.to_owned() };
    let (hosts, item) = rest.split_at(rest.find(" => ").unwrap_or(rest.len()));
    let mut hosts: Vec<_> = hosts.split(", ").collect();
    hosts.sort_unstable();
    format!("{file} for {}{item}", hosts.join(", "))
}

fn is_recap(line: &str) -> bool {
    line.split_once(' ')
        .is_some_and(|(host, rest)| !host.is_empty() && rest.trim_start().starts_with(": ok="))
}

fn is_diff(line: &str) -> bool {
    let is_header = line.get(1..4).is_some_and(|rest| matches!(rest, "-- " | "++ "));
    line.starts_with("@@ ") || (line.starts_with(['-', '+']) && !is_header)
}

fn squeezed(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The output of `--list-*`. Ansible lists hosts in no set order, so they are sorted.
pub(crate) fn listing(stdout: &str) -> Vec<String> {
    let (mut lines, mut hosts) = (Vec::<String>::new(), Vec::new());
    for line in stdout.lines().chain([""]) {
        if lines.last().is_some_and(|last| last.starts_with("hosts ("))
            && line.starts_with("      ")
        {
            hosts.push(line.trim().to_owned());
            continue;
        }
        hosts.sort();
        lines.append(&mut hosts);
        lines.extend(Some(squeezed(line)).filter(|line| !line.is_empty()));
    }
    lines
}
