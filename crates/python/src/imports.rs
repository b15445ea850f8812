//! What a Python file may import, found without Python.

/// Each name with the packages above it. There may be too many: what follows `from a import` can
/// be a function, and a line can be inside a string. `package` is the one that holds the file.
pub(crate) fn imported(source: &str, package: &str) -> Vec<String> {
    let code: Vec<_> = source.lines().filter_map(|line| line.split('#').next()).collect();
    let mut names = Vec::new();
    for (number, line) in code
        .iter()
        .enumerate()
        .filter(|(_, line)| line.contains("import") || line.contains("from "))
    {
        let whole = continued(line, &code[number + 1..]);
        whole.split([';', ':']).for_each(|it| names.extend(named_by(it, package)));
    }
    let with_parents = |name: &String| -> Vec<_> {
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        ends.map(|end| name[..end].to_owned()).collect()
    };
    names.iter().flat_map(with_parents).collect()
}

/// Prose that opens a bracket and never closes it ends after this many lines.
const LONGEST_STATEMENT: usize = 500;

fn continued(first: &str, rest: &[&str]) -> String {
    let mut whole = first.trim_end().to_owned();
    for line in rest.iter().take(LONGEST_STATEMENT) {
        if !whole.ends_with('\\') && whole.contains('(') == whole.contains(')') {
            break;
        }
        whole = format!("{whole} {}", line.trim());
    }
    whole.replace(['(', ')', '\\'], " ")
}

fn named_by(statement: &str, package: &str) -> Vec<String> {
    let words: Vec<_> = statement.split_whitespace().collect();
    let listed = |words: &[&str]| -> Vec<_> {
        let list = words.join(" ");
        list.split(',').filter_map(|it| it.split_whitespace().next()).map(str::to_owned).collect()
    };
    match words.as_slice() {
        ["import", rest @ ..] => listed(rest),
        ["from", origin, "import", rest @ ..] => {
            let origin = absolute(origin, package);
            listed(rest).iter().map(|name| format!("{origin}.{name}")).collect()
        }
        _ => Vec::new(),
    }
}

fn absolute(name: &str, package: &str) -> String {
    let rest = name.trim_start_matches('.');
    let dots = name.len() - rest.len();
    let base = package.rsplitn(dots, '.').last();
    base.into_iter().chain(Some(rest).filter(|it| !it.is_empty())).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::imported;

    #[test]
    fn every_way_to_import() {
        for (source, name) in [
            ("import os, a.b as c", "a.b"),
            ("try: import a.b", "a"),
            ("from a import (  # (\r\n  b as x,\r\n  c,\r\n)", "a.c"),
            ("from a \\\n  import b", "a.b"),
            ("from a.b import *", "a.b"),
            ("from . import b", "p.q.b"),
            ("    from ..utils.b import c", "p.utils.b"),
        ] {
            assert!(imported(source, "p.q").contains(&name.to_owned()), "{source}");
        }
    }
}
