//! debconf's database: one answer a line, as `debconf-set-selections` takes them.

use understudy_system::Result;

use crate::Process;
use crate::programs::Table;

pub(super) const PROGRAMS: Table = &[
    ("debconf-communicate", communicate),
    ("debconf-set-selections", set_selections),
    ("debconf-show", show),
];

const DATABASE: &str = "/var/cache/debconf/config.dat";

/// The package, the question, its type and the answer.
fn entry(line: &str) -> Option<[&str; 4]> {
    let mut fields = line.trim_start().splitn(4, [' ', '\t']);
    Some([fields.next()?, fields.next()?, fields.next()?, fields.next().unwrap_or_default()])
}

fn show(p: &mut Process) -> Result<i32> {
    let packages = p.options("")?.operands;
    for [package, question, kind, answer] in p.state(DATABASE).lines().filter_map(entry) {
        if packages.iter().any(|it| it == package) {
            p.println(format!(
                "* {question}: {}",
                if kind == "password" { "(password omitted)" } else { answer }
            ));
        }
    }
    Ok(0)
}

fn set_selections(p: &mut Process) -> Result<i32> {
    let options = p.options("u|unseen")?;
    let new = p.read_text(options.operands.first().map_or("-", String::as_str))?;
    let is_replaced = |line: &&str| {
        new.lines().filter_map(entry).any(|it| entry(line).is_some_and(|old| old[1] == it[1]))
    };
    let old = p.state(DATABASE);
    let lines = old
        .lines()
        .filter(|line| !is_replaced(line))
        .chain(new.lines().filter(|line| !line.starts_with('#')));
    p.write_file(
        DATABASE,
        lines.map(|line| format!("{line}\n")).collect::<String>().as_bytes(),
        false,
    )?;
    Ok(0)
}

fn communicate(p: &mut Process) -> Result<i32> {
    let (asked, database) = (p.read_text("-")?, p.state(DATABASE));
    match database
        .lines()
        .filter_map(entry)
        .find(|it| asked.trim().strip_prefix("GET ") == Some(it[1]))
    {
        Some([.., answer]) if p.is_root() => p.println(format!("0 {answer}")),
        _ => return p.beyond(),
    }
    Ok(0)
}
