//! `ini_file`

use itertools::Itertools;
use understudy_text::path;

use super::edit::with_plain_newlines;
use super::{ATTRIBUTES, Encoding, Source, Wanted, Writer, content_diff, make_dirs, through_link};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "ini_file",
    collection: "community.general",
    summary: "Keep a setting or a section in an INI file",
    diff_mode: Support::Full,
    parameters: &[
        path("path", "The file").required().aliases(&["dest"]),
        text("section", "The section; without one, the top of the file"),
        text("option", "The setting's name; without one, the whole section"),
        text("value", "Its value"),
        list("values", "Its values, each on a line of its own"),
        text("state", "Whether it should be there")
            .choices(&["absent", "present"])
            .default("present"),
        flag("exclusive", "Replace or remove the setting's other values").default("true"),
        flag("allow_no_value", "Allow a name alone").default("false"),
        flag("no_extra_spaces", "Write no spaces around =").default("false"),
        flag("ignore_spaces", "Leave a line that differs only in those").default("false"),
        flag("modify_inactive_option", "Reuse a line that is commented out").default("true"),
        flag("create", "Make the file if it is missing").default("true"),
        flag("follow", "If the file is a link, write to what it points to").default("false"),
        flag("backup", "Keep a dated copy of the old file").default("false"),
        raw("section_has_values", "Settings that tell one section from its namesakes")
            .unimplemented(),
    ],
    shared: &[ATTRIBUTES],
    rules: &[Rule::Exclusive(&["value", "values"])],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let values = args.text("value").map_or_else(|| args.texts("values"), |value| vec![value]);
    let is_wanted = args.str("state") == "present";
    if is_wanted && values.is_empty() && !args.is("allow_no_value") {
        return fail!(
            "Parameter 'value(s)' must be defined if state=present and allow_no_value=False."
        );
    }
    let path = args.str("path");
    let exists = host.exists(path)?;
    if !exists && !args.is("create") {
        return Err(Failure::new(format!("Destination {path} does not exist!")).with("rc", 257));
    }
    let text =
        if exists { Encoding::UTF8.decode(&host.system().read(path)?)? } else { String::new() };
    let before = with_plain_newlines(text.trim_start_matches('\u{feff}'));
    let mut lines = before.lines().map(str::to_owned).collect_vec();
    lines.extend(before.is_empty().then(String::new));
    let message = edit(args, &mut lines, values.into_iter().unique().collect());
    let after = lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    let mut result = map! { "path" => path, "msg" => message.unwrap_or("OK") };
    let writer = Writer::of(args);
    if message.is_some() || !(before.is_empty() || before.ends_with('\n')) {
        make_dirs(host, path::dirname(path), &Wanted::default())?;
        let target = if args.is("follow") { through_link(host, path)? } else { path.to_owned() };
        let written =
            writer.write(host, &target, Source::Bytes(&Encoding::UTF8.encode(&after)?))?;
        result.extend(written.backup.map(|name| ("backup_file".into(), name.into())));
    } else if exists && !host.is_check() {
        writer.wanted.apply(host, path)?;
    }
    let (before, after) = if host.request.diff { (&*before, &*after) } else { ("", "") };
    result.set("diff", content_diff(&format!("{path} (content)"), before, after));
    Ok(result)
}

/// Says what it did, if anything.
fn edit(args: &Args, lines: &mut Vec<String>, values: Vec<&str>) -> Option<&'static str> {
    let name = args.filled("section").map(str::trim);
    let is_header = |line: &String| {
        line.trim().strip_prefix('[').and_then(|it| it.split_once(']')).map(|(it, _)| it.trim())
            == name
    };
    let header = name.map(|_| lines.iter().position(is_header));
    let is_wanted = args.str("state") == "present";
    let setting = args.filled("option").map(|name| Setting { args, name });
    let start = match (header, is_wanted) {
        (None, _) => 0,
        (Some(Some(header)), _) => header + 1,
        (Some(None), false) => return None,
        (Some(None), true) => {
            lines.push(format!("[{}]", args.str("section")));
            let Some(setting) = setting else { return Some("only section added") };
            lines.extend(setting.lines(&values));
            return Some("section and option added");
        }
    };
    let end =
        (start..lines.len()).find(|index| lines[*index].starts_with('[')).unwrap_or(lines.len());
    let mut section = lines[start..end].to_vec();
    let message = match (setting, is_wanted) {
        (None, true) => None,
        (None, false) => {
            let removed = lines.drain(header.flatten().unwrap_or(0)..end).count();
            return (removed > 0).then_some("section removed");
        }
        (Some(setting), true) => setting.keep(&mut section, values),
        (Some(setting), false) => setting.remove(&mut section, &values),
    };
    lines.splice(start..end, section);
    message
}

struct Setting<'a> {
    args: &'a Args,
    name: &'a str,
}

impl Setting<'_> {
    /// The value that a line gives this setting.
    fn value_in<'l>(&self, line: &'l str, even_if_inactive: bool) -> Option<&'l str> {
        let mut line = line.trim_start_matches([' ', '\t']);
        if even_if_inactive {
            line = line.strip_prefix(['#', ';']).unwrap_or(line).trim_start_matches([' ', '\t']);
        }
        match line.strip_prefix(self.name)?.trim_start_matches([' ', '\t']) {
            "" => Some(""),
            rest => Some(rest.strip_prefix('=')?.trim_start_matches([' ', '\t'])),
        }
    }

    fn line(&self, value: &str) -> String {
        let gap = if self.args.is("no_extra_spaces") { "" } else { " " };
        format!("{}{gap}={gap}{value}", self.name)
    }

    fn lines(&self, values: &[&str]) -> Vec<String> {
        match values {
            [] => vec![self.name.to_owned()],
            _ => values.iter().map(|value| self.line(value)).collect(),
        }
    }

    fn keep(&self, section: &mut Vec<String>, mut missing: Vec<&str>) -> Option<&'static str> {
        let (old, args) = (section.clone(), self.args);
        let (is_bare, mut is_named) = (missing.is_empty(), false);
        let mut others = Vec::new();
        for (index, line) in section.iter_mut().enumerate() {
            let Some(value) = self.value_in(line, args.is("modify_inactive_option")) else {
                continue;
            };
            if is_bare {
                (*line, is_named) = (self.name.to_owned(), true);
                break;
            }
            match missing.iter().position(|wanted| *wanted == value) {
                Some(position) => {
                    let value = missing.remove(position);
                    let is_near_enough =
                        args.is("ignore_spaces") && self.value_in(line, false).is_some();
                    if !(is_near_enough
                        || value.is_empty() && args.is("allow_no_value") && line == self.name)
                    {
                        *line = self.line(value);
                    }
                }
                None => others.push(index),
            }
        }
        if args.is("exclusive") && !args.is("allow_no_value") {
            let reused = others.len().min(missing.len());
            for (index, value) in others.drain(..reused).zip(missing.drain(..reused)) {
                section[index] = self.line(value);
            }
            let kept = std::mem::take(section).into_iter().enumerate();
            section.extend(
                kept.filter(|(index, _)| others.binary_search(index).is_err())
                    .map(|(_, line)| line),
            );
        }
        if missing.is_empty() && is_bare == is_named {
            return (*section != old).then_some("option changed");
        }
        let is_setting =
            |line: &String| !matches!(line.trim_start().chars().next(), None | Some('#' | ';'));
        let place = section.iter().rposition(is_setting).map_or(0, |last| last + 1);
        section.splice(place..place, self.lines(&missing));
        Some("option added")
    }

    fn remove(&self, section: &mut Vec<String>, values: &[&str]) -> Option<&'static str> {
        let count = section.len();
        let goes = |value: &str| self.args.is("exclusive") || values.contains(&value);
        section.retain(|line| !self.value_in(line, false).is_some_and(goes));
        (section.len() < count).then_some("option changed")
    }
}
