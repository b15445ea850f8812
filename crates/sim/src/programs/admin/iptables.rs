//! `iptables` and `ip6tables`. They keep rules as written, and the rules filter nothing.

use understudy_system::Result;
use understudy_text::shell;

use super::words;
use crate::Process;
use crate::programs::Table;

pub(super) const PROGRAMS: Table = &[("ip6tables", run), ("iptables", run)];

/// A line for each rule, policy and chain, after the program and the table that it belongs to.
pub(super) const RULES: &str = "/run/xtables.rules";

const SYNONYMS: [(&str, &str); 2] =
    [("--destination-port", "--dport"), ("--source-port", "--sport")];

fn run(p: &mut Process) -> Result<i32> {
    if !p.is_root() {
        return p.fail(
            4,
            "Could not fetch rule set generation id: Permission denied (you must be root)",
        );
    }
    let mut args = words(p.args);
    let mut take = |option| {
        let at = args.iter().position(|it| *it == option).filter(|at| at + 1 < args.len())?;
        args.drain(at..at + 2).next_back()
    };
    let (table, _) = (take("-t").unwrap_or("filter"), take("-w"));
    let (prefix, state) = (format!("{} {table} ", p.name), p.state(RULES));
    let (own, others): (Vec<&str>, Vec<&str>) =
        state.lines().partition(|line| line.starts_with(&prefix));
    let mut lines: Vec<String> =
        own.iter().filter_map(|line| line.strip_prefix(&prefix)).map(Into::into).collect();
    if lines.is_empty() {
        lines.extend(built_in(table).split(' ').map(|chain| format!("-P {chain} ACCEPT")));
    }
    let before = lines.clone();
    let status = edit(p, &args, &mut lines)?;
    if lines != before {
        let all = others
            .into_iter()
            .map(String::from)
            .chain(lines.iter().map(|line| format!("{prefix}{line}")));
        p.session.host_mut().rewrite(RULES, all.map(|line| line + "\n").collect::<String>());
    }
    Ok(status)
}

fn built_in(table: &str) -> &'static str {
    match table {
        "nat" => "PREROUTING INPUT OUTPUT POSTROUTING",
        "mangle" => "PREROUTING INPUT FORWARD OUTPUT POSTROUTING",
        "raw" => "PREROUTING OUTPUT",
        _ => "INPUT FORWARD OUTPUT",
    }
}

fn edit(p: &mut Process, args: &[&str], lines: &mut Vec<String>) -> Result<i32> {
    let chain = args.get(1).copied();
    let is_in_chain = |line: &String| chain.is_none() || line.split(' ').nth(1) == chain;
    let rule = |words: &[&str]| {
        let words = words
            .iter()
            .map(|word| SYNONYMS.iter().find(|(long, _)| long == word).map_or(*word, |it| it.1));
        format!("-A {} {}", chain.unwrap_or_default(), shell::join(words))
    };
    match *args {
        ["-N", _] if lines.iter().any(is_in_chain) => return p.fail(1, "Chain already exists."),
        ["-N", name] => lines.push(format!("-N {name}")),
        ["-S" | "-F" | "-X" | "-P" | "-A" | "-I" | "-C" | "-D", ..]
            if !lines.iter().any(is_in_chain) =>
        {
            return p.fail(1, "No chain/target/match by that name.");
        }
        ["-S"] | ["-S", _] => {
            lines.iter().filter(|line| is_in_chain(line)).for_each(|line| p.println(line))
        }
        ["-F"] | ["-F", _] => lines.retain(|line| !line.starts_with("-A") || !is_in_chain(line)),
        ["-X", _] if lines.iter().filter(|line| is_in_chain(line)).count() > 1 => {
            return p.fail(1, "Directory not empty.");
        }
        ["-X", name] => lines.retain(|line| *line != format!("-N {name}")),
        ["-P", name, policy] => {
            lines
                .iter_mut()
                .filter(|line| line.starts_with("-P") && is_in_chain(line))
                .for_each(|line| *line = format!("-P {name} {policy}"));
        }
        ["-A", _, ref words @ ..] => lines.push(rule(words)),
        ["-I", _, ref words @ ..] => {
            let number = words.first().and_then(|it| it.parse::<usize>().ok());
            let mut places = lines
                .iter()
                .enumerate()
                .filter(|(_, line)| line.starts_with("-A") && is_in_chain(line));
            let at =
                places.nth(number.unwrap_or(1).saturating_sub(1)).map_or(lines.len(), |(at, _)| at);
            lines.insert(at, rule(&words[usize::from(number.is_some())..]));
        }
        [verb @ ("-C" | "-D"), _, ref words @ ..] => {
            match lines.iter().position(|line| *line == rule(words)) {
                None => return p.fail(1, "Bad rule (does a matching rule exist in that chain?)."),
                Some(at) if verb == "-D" => drop(lines.remove(at)),
                Some(_) => {}
            }
        }
        _ => return p.beyond(),
    }
    Ok(0)
}
