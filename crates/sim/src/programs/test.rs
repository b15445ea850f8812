//! `test` and `[`.

use understudy_system::{Error, FileKind, Machine, Metadata, Result};

use super::Table;
use crate::files::Access;
use crate::{Process, Session};

pub(super) const PROGRAMS: Table = &[("test", test), ("[", test)];
pub(crate) const NUMERIC: [&str; 6] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];
const MAX_WORDS: usize = 100;

pub(crate) fn test(p: &mut Process) -> Result<i32> {
    let words: Vec<_> = p.args.iter().map(String::as_str).collect();
    let words = match words.split_last() {
        _ if words.len() > MAX_WORDS => return Err(p.unsupported("with so many words")),
        _ if p.name != "[" => &words[..],
        Some((&"]", words)) => words,
        _ => return p.fail(2, "missing ]"),
    };
    match evaluate(p.session, words)? {
        Some(holds) => Ok(i32::from(!holds)),
        None => p.fail(2, format!("{}: unexpected operator", words.first().unwrap_or(&""))),
    }
}

/// `None` if the words are no expression.
fn evaluate(session: &Session, words: &[&str]) -> Result<Option<bool>> {
    if let [left, operator, right] = words
        && let Some(holds) = binary(session, left, operator, right)?
    {
        return Ok(Some(holds));
    }
    if let Some((left, is_or, right)) = split(words, "-o").or_else(|| split(words, "-a")) {
        let sides = evaluate(session, left)?.zip(evaluate(session, right)?);
        return Ok(sides.map(|(left, right)| if is_or { left || right } else { left && right }));
    }
    match words {
        [] => Ok(Some(false)),
        [word] => Ok(Some(!word.is_empty())),
        ["!", rest @ ..] => Ok(evaluate(session, rest)?.map(|holds| !holds)),
        ["(", inner @ .., ")"] => evaluate(session, inner),
        [operator, operand] => unary(session, operator, operand),
        _ => Ok(None),
    }
}

/// The sides of the first such operator that is outside brackets.
fn split<'w>(words: &'w [&'w str], operator: &str) -> Option<(&'w [&'w str], bool, &'w [&'w str])> {
    let mut depth = 0;
    let index = words.iter().enumerate().position(|(index, word)| {
        depth += i32::from(*word == "(") - i32::from(*word == ")");
        *word == operator && depth == 0 && index > 0 && index + 1 < words.len()
    })?;
    Some((&words[..index], operator == "-o", &words[index + 1..]))
}

fn metadata(session: &Session, path: &str, follow: bool) -> Result<Option<Metadata>> {
    match session.metadata(path, follow) {
        Err(Error::Os { .. }) => Ok(None),
        outcome => outcome,
    }
}

/// `None` if there is no such operator.
pub(crate) fn unary(session: &Session, operator: &str, operand: &str) -> Result<Option<bool>> {
    let may = |access| session.look(|files, caller| files.allowed(caller, operand, access).is_ok());
    let holds: &dyn Fn(Metadata) -> bool = match operator {
        "-n" | "-z" => return Ok(Some(operand.is_empty() == (operator == "-z"))),
        "-t" => return Ok(Some(false)),
        "-e" | "-a" => &|_| true,
        "-f" => &|it| it.kind == FileKind::File,
        "-d" => &|it| it.kind == FileKind::Directory,
        "-L" | "-h" => &|it| it.kind == FileKind::Link,
        "-c" => &|it| it.kind == FileKind::CharDevice,
        "-b" | "-p" | "-S" => &|_| false,
        "-s" => &|it| it.size > 0,
        "-u" => &|it| it.mode & 0o4000 != 0,
        "-g" => &|it| it.mode & 0o2000 != 0,
        "-k" => &|it| it.mode & 0o1000 != 0,
        "-O" => &|it| it.uid == session.identity.uid,
        "-G" => &|it| it.gid == session.identity.gid,
        "-r" => &|_| may(Access::Read),
        "-w" => &|_| may(Access::Write),
        "-x" => &|_| may(Access::Execute),
        _ => return Ok(None),
    };
    Ok(Some(metadata(session, operand, !matches!(operator, "-L" | "-h"))?.is_some_and(holds)))
}

/// `None` if there is no such operator, or it wants numbers and has none.
pub(crate) fn binary(
    session: &Session,
    left: &str,
    operator: &str,
    right: &str,
) -> Result<Option<bool>> {
    let age = |path| Ok::<_, Error>(metadata(session, path, true)?.map(|it| it.modified));
    let inode = |path| Ok::<_, Error>(metadata(session, path, true)?.map(|it| it.inode));
    let order = || Some(left.trim().parse::<i64>().ok()?.cmp(&right.trim().parse().ok()?));
    Ok(match operator {
        "=" | "==" => Some(left == right),
        "!=" => Some(left != right),
        "<" => Some(left < right),
        ">" => Some(left > right),
        "-nt" => Some(age(left)? > age(right)?),
        "-ot" => Some(age(left)? < age(right)?),
        "-ef" => Some(inode(left)?.is_some() && inode(left)? == inode(right)?),
        "-eq" => order().map(|order| order.is_eq()),
        "-ne" => order().map(|order| order.is_ne()),
        "-lt" => order().map(|order| order.is_lt()),
        "-le" => order().map(|order| order.is_le()),
        "-gt" => order().map(|order| order.is_gt()),
        "-ge" => order().map(|order| order.is_ge()),
        _ => None,
    })
}

/// Dash's has no `==`, which trips many a script written for Bash.
pub(crate) fn dash_test(p: &mut Process) -> Result<i32> {
    match p
        .args
        .windows(3)
        .find(|words| words[1] == "==" && !matches!(&*words[0], "=" | "!=" | "-n" | "-z"))
    {
        Some(words) => p.fail(2, format!("{}: unexpected operator", words[0])),
        None => test(p),
    }
}
