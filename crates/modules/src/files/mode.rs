//! Permissions, in digits or as `chmod`'s symbols.

use itertools::Itertools;

use crate::framework::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Exact(u32),
    /// Such as `u=rwX,go-w`. It is checked only when it meets a file, as in Ansible.
    Symbolic(String),
}

impl Mode {
    /// A number is taken as it is, so `644` without its zero gives the strange mode that it
    /// gives in Ansible.
    pub(crate) fn of(value: &Value) -> Self {
        let text = value.to_string();
        let octal = || i64::from_str_radix(text.trim().trim_start_matches("0o"), 8).ok();
        match value.as_int().or(value.as_bool().map(i64::from)).or_else(octal) {
            Some(bits) => Self::Exact((bits & 0o7777) as u32),
            None => Self::Symbolic(text),
        }
    }

    /// What a file's permissions become.
    pub(crate) fn applied_to(&self, old: u32, is_dir: bool, umask: u32) -> Outcome<u32> {
        match self {
            Self::Exact(bits) => Ok(*bits),
            Self::Symbolic(text) => text.split(',').try_fold(old, |bits, clause| {
                apply_clause(clause, bits, is_dir, umask).ok_or_else(|| {
                    Failure::new("mode must be in octal or symbolic form")
                        .with("details", format!("bad symbolic permission for mode: {clause}"))
                })
            }),
        }
    }
}

fn apply_clause(clause: &str, mut bits: u32, is_dir: bool, umask: u32) -> Option<u32> {
    const OPERATORS: [char; 3] = ['+', '-', '='];
    let mut parts = clause.split(OPERATORS);
    let users = parts.next()?;
    let (users, allowed) = if users.is_empty() { ("a", !umask) } else { (users, !0) };
    let users = if users == "a" { "ugo" } else { users };
    let reaches = users.chars().map(reach_of).collect::<Option<Vec<_>>>()?;
    // Each class of user sees what the one before it has left.
    for ((operator, letters), reach) in
        clause.matches(OPERATORS).zip(parts).cartesian_product(reaches)
    {
        let meaning = |letter| match letter {
            'r' => Some(0o444 & allowed),
            'w' => Some(0o222 & allowed),
            'x' => Some(0o111 & allowed),
            'X' => Some(if is_dir || bits & 0o111 != 0 { 0o111 } else { 0 }),
            's' => Some(0o6000),
            't' => Some(0o1000),
            'u' => Some((bits >> 6 & 7) * 0o111),
            'g' => Some((bits >> 3 & 7) * 0o111),
            'o' => Some((bits & 7) * 0o111),
            _ => None,
        };
        let named =
            letters.chars().try_fold(0, |all, letter| Some(all | meaning(letter)?))? & reach;
        bits = match operator {
            "+" => bits | named,
            "-" => bits & !named,
            _ => bits & !reach | named,
        };
    }
    Some(bits)
}

/// The bits that belong to a class of user.
fn reach_of(user: char) -> Option<u32> {
    match user {
        'u' => Some(0o4700),
        'g' => Some(0o2070),
        'o' => Some(0o1007),
        _ => None,
    }
}
