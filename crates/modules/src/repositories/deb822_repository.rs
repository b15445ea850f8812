//! `deb822_repository`

use itertools::Itertools;

use crate::files::{Wanted, Writer, make_dirs};
use crate::framework::*;
use crate::network::download;

pub(super) static MODULE: Module = Module {
    name: "deb822_repository",
    summary: "Write or remove a `.sources` file for apt, with its key",
    parameters: &[
        text("name", "The repository, and its file").required(),
        text("state", "Whether it should be there")
            .choices(&["absent", "present"])
            .default("present"),
        raw("mode", "The file's permissions").default("0644"),
        flag("install_python_debian", "Accepted: nothing needs installing").default("false"),
        list("types", "`deb`, `deb-src` or both").choices(&["deb", "deb-src"]).default("deb"),
        list("uris", "Where it is"),
        list("suites", "Its releases"),
        list("components", "Its parts, such as `main`"),
        list("architectures", "The architectures to fetch"),
        text("signed_by", "Its key: a URL, a path on the host, a fingerprint or the key itself"),
        flag("enabled", "Whether apt uses it"),
        flag("trusted", "Trust it without a signature"),
        flag("allow_insecure", "Allow it to be unsigned"),
        flag("allow_weak", "Allow a weak signature"),
        flag("allow_downgrade_to_insecure", "Allow it to stop being signed"),
        flag("by_hash", "Fetch its indexes by their hashes"),
        flag("check_date", "Refuse indexes from the future"),
        flag("check_valid_until", "Refuse indexes that have expired"),
        int("date_max_future", "How many seconds ahead an index may be"),
        flag("pdiffs", "Fetch differences between indexes"),
        text("inrelease_path", "The path of its InRelease file"),
        list("languages", "The translations to fetch"),
        list("targets", "The kinds of index to fetch"),
        list("include", "The only packages to take"),
        list("exclude", "Packages not to take"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

const KEYRINGS: &str = "/etc/apt/keyrings";

fn run(args: &Args, host: &mut Host) -> Outcome {
    let place = |slug: &str| format!("/etc/apt/sources.list.d/{slug}.sources");
    // Earlier releases of Ansible made plainer names, and a file that has one keeps it.
    let name = args.str("name");
    let words: Vec<_> = name.split(['_', ' ']).filter(|word| !word.is_empty()).collect();
    let plain = words
        .join("-")
        .to_lowercase()
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "");
    let slug = if host.exists(&place(&plain))? { plain } else { name.replace([' ', '/'], "-") };
    let dest = place(&slug);
    if args.str("state") == "absent" {
        let keys = ["asc", "gpg"].map(|kind| format!("{KEYRINGS}/{slug}.{kind}"));
        for path in keys.iter().chain([&dest]) {
            if host.exists(path)? {
                host.apply(|system| system.remove(path))?;
            }
        }
        return Ok(map! { "repo" => Value::null(), "dest" => dest, "key_filename" => keys.last() });
    }
    let key_file = args
        .filled("signed_by")
        .filter(|it| it.contains("://") && !it.contains('\n'))
        .map(|url| save_key(host, url, &slug))
        .transpose()?;
    let fields = args.values.iter().filter_map(|(name, value)| Some((name.as_str()?, value)));
    let fields = fields
        .filter(|(name, _)| !["state", "mode", "install_python_debian"].contains(name))
        .sorted_by_key(|(name, _)| *name);
    let line = |(name, value): (&str, &Value)| {
        let text = key_file.clone().filter(|_| name == "signed_by").unwrap_or_else(|| field(value));
        format!("{}:{}{text}\n", heading(name), if text.starts_with('\n') { "" } else { " " })
    };
    let text: String = fields.map(line).collect();
    Writer::of(args).ensure(host, &dest, text.as_bytes())?;
    Ok(map! { "repo" => text, "dest" => dest, "key_filename" => key_file })
}

fn save_key(host: &mut Host, url: &str, slug: &str) -> Outcome<String> {
    let key = download(host, url, true)?;
    let is_armoured = String::from_utf8_lossy(&key).contains("-----BEGIN PGP");
    let path = format!("{KEYRINGS}/{slug}.{}", if is_armoured { "asc" } else { "gpg" });
    make_dirs(host, KEYRINGS, &Wanted::default())?;
    Writer::readable().ensure(host, &path, &key)?;
    Ok(path)
}

fn heading(name: &str) -> String {
    let capital = |word: &str| {
        word.split_at_checked(1).map_or(String::new(), |(first, rest)| first.to_uppercase() + rest)
    };
    match name {
        "name" => "X-Repolib-Name".into(),
        "uris" => "URIs".into(),
        _ => name.split('_').map(capital).join("-"),
    }
}

/// Several lines go below the heading, indented, with a dot for an empty one.
fn field(value: &Value) -> String {
    let text = value.listed().iter().join(" ");
    match value.as_bool() {
        Some(on) => if on { "yes" } else { "no" }.into(),
        None if text.trim().contains('\n') => text
            .trim()
            .lines()
            .map(str::trim)
            .map(|line| format!("\n    {}", if line.is_empty() { "." } else { line }))
            .collect(),
        None => text.trim().into(),
    }
}
