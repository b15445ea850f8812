//! POSIX paths as text, as Python's `os.path` treats them. No file is looked at.

/// An absolute `tail` replaces `head`.
pub fn join(head: &str, tail: &str) -> String {
    if tail.starts_with('/') || head.is_empty() {
        tail.to_owned()
    } else if head.ends_with('/') {
        format!("{head}{tail}")
    } else {
        format!("{head}/{tail}")
    }
}

/// `normpath`: without `.`, `..` and repeated slashes.
pub fn normalize(path: &str) -> String {
    // POSIX gives exactly two leading slashes a meaning of their own.
    let root = match path.len() - path.trim_start_matches('/').len() {
        0 => "",
        2 => "//",
        _ => "/",
    };
    let mut kept: Vec<&str> = Vec::new();
    for part in parts(path) {
        match (part, kept.last()) {
            ("..", None) if !root.is_empty() => {}
            ("..", Some(last)) if *last != ".." => _ = kept.pop(),
            _ => kept.push(part),
        }
    }
    if root.is_empty() && kept.is_empty() {
        ".".to_owned()
    } else {
        root.to_owned() + &kept.join("/")
    }
}

/// `abspath`, as seen from `folder`.
pub fn absolute(folder: &str, path: &str) -> String {
    normalize(&join(folder, path))
}

/// The names along a path, without the empty ones and `.`.
pub fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|part| !matches!(*part, "" | "."))
}

pub fn dirname(path: &str) -> &str {
    let head = &path[..path.len() - basename(path).len()];
    match head.trim_end_matches('/') {
        "" => head,
        trimmed => trimmed,
    }
}

pub fn basename(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path without its extension, and the extension with its dot. Leading dots do not count.
pub fn splitext(path: &str) -> (&str, &str) {
    let name = basename(path).trim_start_matches('.');
    let length = name.rfind('.').map_or(0, |dot| name.len() - dot);
    path.split_at(path.len() - length)
}

/// `relpath`: the way from `start` to `path`. Both must be absolute.
pub fn relative(path: &str, start: &str) -> String {
    let (path, start) = (normalize(path), normalize(start));
    let shared = parts(&path).zip(parts(&start)).take_while(|(a, b)| a == b).count();
    let up = parts(&start).skip(shared).map(|_| "..");
    let steps: Vec<_> = up.chain(parts(&path).skip(shared)).collect();
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}

/// `expanduser`. `home_of` is asked for a user's home; the name is empty for a bare `~`.
pub fn expand_user<S: AsRef<str>>(path: &str, home_of: impl FnOnce(&str) -> Option<S>) -> String {
    let Some(after) = path.strip_prefix('~') else { return path.to_owned() };
    let (user, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
    let Some(home) = home_of(user) else { return path.to_owned() };
    let expanded = format!("{}{rest}", home.as_ref().trim_end_matches('/'));
    if expanded.is_empty() { "/".to_owned() } else { expanded }
}

/// `expandvars`: fills in `$NAME` and `${NAME}`, and leaves unknown names as they are.
pub fn expand_vars<S: AsRef<str>>(text: &str, value_of: impl Fn(&str) -> Option<S>) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    let can_close = text.contains('}');
    while let Some((plain, after)) = rest.split_once('$') {
        let braced = after.strip_prefix('{').filter(|_| can_close).and_then(|t| t.split_once('}'));
        let (name, next) = braced.unwrap_or_else(|| {
            let end = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            after.split_at(end.unwrap_or(after.len()))
        });
        out.push_str(plain);
        match value_of(name) {
            Some(value) => out.push_str(value.as_ref()),
            None => out.extend(["$", &after[..after.len() - next.len()]]),
        }
        rest = next;
    }
    out + rest
}

/// `realpath` of an absolute path: every link is resolved, as far as it leads.
pub fn real<E>(
    path: &str,
    link_target: impl Fn(&str) -> Result<Option<String>, E>,
) -> Result<String, E> {
    const MAX_LINKS: usize = 40;
    let mut pending: Vec<String> = parts(path).rev().map(str::to_owned).collect();
    let mut resolved = "/".to_owned();
    let mut followed = 0;
    while let Some(part) = pending.pop() {
        let next = normalize(&join(&resolved, &part));
        match link_target(&next)? {
            Some(target) if followed < MAX_LINKS => {
                followed += 1;
                if target.starts_with('/') {
                    resolved = "/".to_owned();
                }
                pending.extend(parts(&target).rev().map(str::to_owned));
            }
            _ => resolved = next,
        }
    }
    Ok(resolved)
}
