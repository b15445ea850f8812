//! A host's `files:`, read and written.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use understudy_text::path;
use understudy_value::{Map, Problem, Value, map};

use super::read::Reader;
use crate::Host;
use crate::files::{Content, Node};

const KEYS: &[&str] = &[
    "state", "content", "base64", "checksum", "size", "src", "unknown", "mode", "owner", "group",
    "mtime",
];

pub(crate) fn apply(host: &mut Host, files: &Value, reader: &mut Reader) {
    for (name, entry) in reader.mapping(files, "'files'") {
        let Some(path) = name.as_str().filter(|path| path.starts_with('/')) else {
            reader.wrong::<()>(&name, "a path that starts with '/'");
            continue;
        };
        let path = path::normalize(path);
        let keys = match entry.as_str() {
            Some(_) => map! { "content" => entry },
            None => reader.keys(&entry, "a file", KEYS),
        };
        if keys.text("state") == Some("absent") {
            host.files.put_absent(&path);
        } else if let Some(node) = node(host, &path, &keys, &name, reader) {
            host.files.put(&path, node);
        }
    }
}

/// What the entry leaves out stays as it was.
fn node(host: &Host, path: &str, keys: &Map, name: &Value, reader: &mut Reader) -> Option<Node> {
    let old = host.files.get_unfollowed(path);
    let mut node = match (content(keys, old, name, reader)?, old) {
        (new, Some(old)) if kind(&new.content) == kind(&old.content) => {
            let mut node = old.clone();
            node.content = new.content;
            node
        }
        (new, _) => new,
    };
    if let Some(mode) = keys.get("mode") {
        let bits = mode.as_str().and_then(|text| u32::from_str_radix(text, 8).ok());
        let bits = bits.filter(|bits| *bits <= 0o7777);
        node.mode = bits.or_else(|| reader.wrong(mode, "a mode in quotes, such as \"0644\""))?;
    }
    if let Some(owner) = keys.get("owner") {
        node.uid = id(owner, "users", |name| host.uid_of(name), reader)?;
    }
    if let Some(group) = keys.get("group") {
        node.gid = id(group, "groups", |name| host.gid_of(name), reader)?;
    }
    if let Some(time) = keys.get("mtime") {
        node.modified = time.as_float().or_else(|| reader.wrong(time, "seconds since 1970"))?;
    }
    Some(node)
}

fn content(keys: &Map, old: Option<&Node>, name: &Value, reader: &mut Reader) -> Option<Node> {
    let unknown = keys.get("unknown").map_or(Some(None), |flag| reader.flag(flag).map(Some))?;
    let usual = match old {
        _ if keys.contains_key("src") => "link",
        Some(old)
            if !["content", "base64", "checksum"].iter().any(|key| keys.contains_key(*key)) =>
        {
            kind(&old.content)
        }
        _ => "file",
    };
    let state = keys.get("state").cloned().unwrap_or(usual.into());
    let misplaced: &[&str] = match state.as_str() {
        Some("file") => &["src"],
        Some("directory") => &["content", "base64", "checksum", "size", "src"],
        Some("link") => &["content", "base64", "checksum", "size", "unknown"],
        _ => return reader.wrong(&state, "file, directory, link or absent"),
    };
    if let Some((key, _)) = misplaced.iter().find_map(|key| keys.get_key_value(*key)) {
        reader.problems.push(Problem::new(key.span, format!("a {state} cannot have '{key}'")));
        return None;
    }
    let same = old.filter(|old| state.as_str() == Some(kind(&old.content)));
    Some(match (state.as_str()?, keys.get("content"), keys.get("base64")) {
        ("directory", ..) => {
            let was_partial = same.and_then(Node::as_directory).is_some_and(|old| old.partial);
            if unknown.unwrap_or(was_partial) {
                Node::unknown_directory()
            } else {
                Node::directory()
            }
        }
        ("link", ..) => match keys.get("src") {
            Some(target) => Node::link(&reader.text(target)?),
            None => same.cloned().or_else(|| reader.wrong(name, "a link with a 'src'"))?,
        },
        (_, Some(text), _) => Node::file(reader.text(text)?),
        (_, _, Some(coded)) => {
            let bytes =
                BASE64_STANDARD.decode(reader.text(coded)?.split_whitespace().collect::<String>());
            Node::file(bytes.ok().or_else(|| reader.wrong(coded, "base64"))?)
        }
        _ => {
            let size = keys.get("size").and_then(|size| reader.number(size));
            let checksum = keys.get("checksum").and_then(|checksum| reader.text(checksum));
            if size == Some(0) && checksum.is_some() {
                return Some(Node::file([]));
            }
            let keeps = unknown != Some(true) && size.is_none() && checksum.is_none();
            same.filter(|_| keeps)
                .cloned()
                .unwrap_or(Node::new(Content::Unknown { size, checksum }))
        }
    })
}

fn kind(content: &Content) -> &'static str {
    match content {
        Content::Directory(_) => "directory",
        Content::Link(_) => "link",
        _ => "file",
    }
}

fn id(
    value: &Value,
    key: &str,
    find: impl Fn(&str) -> Option<u32>,
    reader: &mut Reader,
) -> Option<u32> {
    let Some(name) = value.as_str() else { return reader.number(value) };
    find(name).or_else(|| {
        let problem = Problem::new(value.span, format!("'{name}' is not among this host's {key}"));
        reader
            .problems
            .push(problem.with_help(format!("add it under '{key}:', or give its number")));
        None
    })
}

/// The entry that [`apply`] reads back as this node.
pub(crate) fn describe_file(host: &Host, node: &Node) -> Map {
    let mut entry = match &node.content {
        Content::Bytes(bytes) => match str::from_utf8(bytes) {
            Ok(text) => map! { "content" => text },
            Err(_) => map! { "base64" => BASE64_STANDARD.encode(&**bytes) },
        },
        Content::Unknown { size, checksum } => {
            map! { "state" => "file", "unknown" => true, "size" => *size, "checksum" => checksum.clone() }
        }
        Content::Directory(folder) => map! { "state" => "directory", "unknown" => folder.partial },
        Content::Link(target) => map! { "state" => "link", "src" => target },
        Content::Null => Map::new(),
    };
    entry.retain(|_, value| !value.is_null());
    entry.set("mode", format!("{:04o}", node.mode));
    entry.set("owner", host.user_name(node.uid).map_or(Value::from(node.uid), Value::from));
    entry.set("group", host.group_name(node.gid).map_or(Value::from(node.gid), Value::from));
    entry
}
