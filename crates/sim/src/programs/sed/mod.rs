//! GNU `sed`.

mod parse;

use understudy_system::{Attributes, Machine, Result};

use super::Table;
use super::regex::{Regex, Syntax};
use crate::Process;

pub(super) const PROGRAMS: Table = &[("sed", sed)];

struct Command {
    first: Option<Address>,
    last: Option<Address>,
    negated: bool,
    action: Action,
}

enum Address {
    Line(usize),
    /// `+N`, as the end of a range.
    Further(usize),
    Last,
    Matching(Regex),
}

enum Action {
    /// `{`, with the index of the command after its `}`.
    Block(usize),
    Substitute {
        regex: Regex,
        replacement: String,
        from: usize,
        every: bool,
        prints: bool,
    },
    Translate(Vec<(char, char)>),
    /// A command's letter, and the text or label that follows it.
    Plain(char, String),
}

/// How a line's turn through the script ends.
#[derive(PartialEq)]
enum End {
    Printed,
    Deleted,
    /// `D`: again, with what is left.
    Restarted,
    Quit {
        prints: bool,
    },
}

struct Editor<'a> {
    commands: &'a [Command],
    is_quiet: bool,
    lines: std::iter::Peekable<std::str::SplitTerminator<'a, char>>,
    number: usize,
    space: String,
    hold: String,
    appended: String,
    output: String,
    /// For each command whose range is open, the line that opened it.
    open: Vec<Option<usize>>,
    has_substituted: bool,
}

fn sed(p: &mut Process) -> Result<i32> {
    let mut options =
        p.options("n|quiet|silent e|expression= f|file= E|r|regexp-extended i|in-place=?")?;
    let mut scripts: Vec<_> = options.values("e").map(str::to_owned).collect();
    for path in options.values("f") {
        scripts.push(p.read_text(path)?);
    }
    if scripts.is_empty() && !options.operands.is_empty() {
        scripts.push(options.operands.remove(0));
    }
    let script = scripts.join("\n");
    let syntax = if options.has("E") { Syntax::Extended } else { Syntax::Basic };
    let commands = parse::script(&script, syntax).ok_or_else(|| p.unsupported(&script))?;
    let mut joined = String::new();
    for path in options.inputs() {
        if p.is_dir(path)? && options.has("i") {
            return p.fail(4, format!("couldn't edit {path}: not a regular file"));
        }
        let text = p.read_text(path);
        let Some(text) = p.attempt(text, || format!("can't read {path}"))? else { continue };
        match options.value("i") {
            Some(suffix) => {
                let edited = edit(p, &commands, options.has("n"), &text)?;
                if replace(p, path, suffix, &edited)?.is_none() {
                    return Ok(4);
                }
            }
            None if joined.is_empty() || joined.ends_with('\n') => joined += &text,
            None => joined.extend(["\n", &text]),
        }
    }
    let edited = edit(p, &commands, options.has("n"), &joined)?;
    p.print(edited);
    Ok(p.status * 2)
}

fn replace(p: &mut Process, path: &str, suffix: &str, text: &str) -> Result<Option<()>> {
    let old = p.existing(path, true)?;
    let is_root = p.session.identity.uid == 0;
    let (uid, gid) = (is_root.then_some(old.uid), is_root.then_some(old.gid));
    let kept =
        if suffix.is_empty() { Ok(()) } else { p.session.rename(path, &format!("{path}{suffix}")) };
    let attributes = Attributes { mode: Some(old.mode), uid, gid, ..Attributes::default() };
    let written = kept.and_then(|()| p.session.write(path, &mut text.as_bytes(), &attributes));
    let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
    p.attempt(written, || format!("couldn't open temporary file {folder}/sedXXXXXX"))
}

fn edit(p: &mut Process, commands: &[Command], is_quiet: bool, text: &str) -> Result<String> {
    let opens_at_zero =
        |command: &Command| matches!(command.first, Some(Address::Line(0))).then_some(0);
    let mut editor = Editor {
        commands,
        is_quiet,
        lines: text.split_terminator('\n').peekable(),
        number: 0,
        space: String::new(),
        hold: String::new(),
        appended: String::new(),
        output: String::new(),
        open: commands.iter().map(opens_at_zero).collect(),
        has_substituted: false,
    };
    let mut end = End::Printed;
    let mut ends_with_space = false;
    while !matches!(end, End::Quit { .. }) && (end == End::Restarted || editor.read_line(false)) {
        let before = editor.output.len();
        end = editor.run(p)?;
        if matches!(end, End::Printed | End::Quit { prints: true }) && !is_quiet {
            editor.output.extend([&editor.space, "\n"]);
        }
        ends_with_space = editor.output.len() > before && editor.appended.is_empty();
        editor.output += &std::mem::take(&mut editor.appended);
    }
    if ends_with_space && !text.ends_with('\n') && editor.lines.peek().is_none() {
        editor.output.pop();
    }
    Ok(editor.output)
}

impl Editor<'_> {
    fn read_line(&mut self, appends: bool) -> bool {
        let Some(line) = self.lines.next() else { return false };
        if appends {
            self.space.push('\n')
        } else {
            self.space.clear()
        }
        self.space.push_str(line);
        self.number += 1;
        self.has_substituted = false;
        true
    }

    fn run(&mut self, p: &mut Process) -> Result<End> {
        let mut index = 0;
        while let Some(command) = self.commands.get(index) {
            p.session.spend(1 + self.space.len() as u64 / 256)?;
            let applies = self.selects(index)? != command.negated;
            index += 1;
            match &command.action {
                Action::Block(end) if !applies => index = *end,
                Action::Substitute { regex, replacement, from, every, prints } if applies => {
                    let has_changed = self.substitute(p, regex, replacement, *from, *every)?;
                    if has_changed && *prints {
                        self.output.extend([&self.space, "\n"]);
                    }
                }
                Action::Translate(pairs) if applies => {
                    let swap =
                        |c| pairs.iter().find(|(from, _)| *from == c).map_or(c, |(_, to)| *to);
                    self.space = self.space.chars().map(swap).collect();
                }
                Action::Plain(letter @ ('b' | 't'), label) if applies => {
                    let jumps = *letter == 'b' || std::mem::take(&mut self.has_substituted);
                    if jumps {
                        index = parse::label(self.commands, label).unwrap_or(usize::MAX);
                    }
                }
                Action::Plain(letter, text) if applies => {
                    if let Some(end) = self.perform(*letter, text, self.open[index - 1].is_some()) {
                        return Ok(end);
                    }
                }
                _ => {}
            }
        }
        Ok(End::Printed)
    }

    fn perform(&mut self, letter: char, text: &str, is_mid_range: bool) -> Option<End> {
        match letter {
            'p' => self.output.extend([&self.space, "\n"]),
            'P' => self.output.extend([self.space.split('\n').next()?, "\n"]),
            '=' => self.output += &format!("{}\n", self.number),
            'a' => self.appended.extend([text, "\n"]),
            'i' => self.output.extend([text, "\n"]),
            'c' if is_mid_range => return Some(End::Deleted),
            'c' => {
                self.appended.extend([text, "\n"]);
                return Some(End::Deleted);
            }
            'd' => return Some(End::Deleted),
            'D' => {
                let Some((_, rest)) = self.space.split_once('\n') else {
                    return Some(End::Deleted);
                };
                self.space = rest.to_owned();
                return Some(End::Restarted);
            }
            'q' | 'Q' => return Some(End::Quit { prints: letter == 'q' }),
            'n' | 'N' if self.lines.peek().is_none() => return Some(End::Quit { prints: true }),
            'n' | 'N' => {
                if letter == 'n' && !self.is_quiet {
                    self.output.extend([&self.space, "\n"]);
                }
                self.output += &std::mem::take(&mut self.appended);
                self.read_line(letter == 'N');
            }
            'h' => self.hold = self.space.clone(),
            'H' => self.hold.extend(["\n", &self.space]),
            'g' => self.space = self.hold.clone(),
            'G' => self.space.extend(["\n", &self.hold]),
            'x' => std::mem::swap(&mut self.space, &mut self.hold),
            _ => {}
        }
        None
    }

    fn selects(&mut self, index: usize) -> Result<bool> {
        let commands = self.commands;
        let Command { first: Some(first), last, .. } = &commands[index] else { return Ok(true) };
        let Some(last) = last else { return self.is_at(first) };
        let opened = self.open[index];
        let (start, is_new) = match opened {
            Some(start) => (start, false),
            None if self.is_at(first)? => (self.number, true),
            None => return Ok(false),
        };
        let closes = match last {
            Address::Line(line) => self.number >= *line,
            Address::Further(count) => self.number - start >= *count,
            Address::Matching(_) if is_new => false,
            _ => self.is_at(last)?,
        };
        self.open[index] = (!closes).then_some(start);
        Ok(true)
    }

    fn is_at(&mut self, address: &Address) -> Result<bool> {
        match address {
            Address::Line(line) | Address::Further(line) => Ok(self.number == *line),
            Address::Last => Ok(self.lines.peek().is_none()),
            Address::Matching(regex) => regex.is_found(&self.space),
        }
    }

    fn substitute(
        &mut self,
        p: &mut Process,
        regex: &Regex,
        replacement: &str,
        from: usize,
        every: bool,
    ) -> Result<bool> {
        let found = regex.find_all(&self.space)?;
        let (mut result, mut done) = (String::new(), 0);
        for groups in found.iter().skip(from - 1).take(if every { usize::MAX } else { 1 }) {
            let texts: Vec<_> = groups.texts(&self.space).collect();
            p.session.spend(1 + ((texts[0].len() + 1) * replacement.len()) as u64 / 256)?;
            result.extend(self.space.get(done..groups.range().start));
            fill(replacement, &texts, &mut result);
            done = groups.range().end;
        }
        result.extend(self.space.get(done..));
        self.space = result;
        self.has_substituted |= found.len() >= from;
        Ok(found.len() >= from)
    }
}

fn fill(replacement: &str, groups: &[&str], result: &mut String) {
    let mut characters = replacement.chars();
    // `\U` or `\L` until `\E`, and `\u` or `\l` for one character.
    let (mut case, mut next_case) = ('E', None);
    while let Some(character) = characters.next() {
        let escaped = (character == '\\').then(|| characters.next()).flatten();
        let text = match (character, escaped) {
            ('&', _) => groups[0].to_owned(),
            (_, Some(digit @ '0'..='9')) => {
                groups.get(digit as usize - '0' as usize).copied().unwrap_or_default().to_owned()
            }
            (_, Some('n')) => "\n".to_owned(),
            (_, Some('t')) => "\t".to_owned(),
            (_, Some('r')) => "\r".to_owned(),
            (_, Some(letter @ ('U' | 'L' | 'E'))) => {
                case = letter;
                continue;
            }
            (_, Some(letter @ ('u' | 'l'))) => {
                next_case = Some(letter);
                continue;
            }
            (character, escaped) => escaped.unwrap_or(character).to_string(),
        };
        for character in text.chars() {
            match next_case.take().unwrap_or(case) {
                'U' | 'u' => result.extend(character.to_uppercase()),
                'L' | 'l' => result.extend(character.to_lowercase()),
                _ => result.push(character),
            }
        }
    }
}
