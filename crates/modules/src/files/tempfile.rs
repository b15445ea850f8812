//! `tempfile`

use understudy_system::{Attributes, Result};
use understudy_text::path;

use super::Algorithm;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "tempfile",
    summary: "Make a file or a folder with a new name, for this user alone",
    check_mode: Support::None,
    parameters: &[
        text("state", "Which to make").choices(&["file", "directory"]).default("file"),
        path("path", "The folder to make it in"),
        text("prefix", "How its name starts").default("ansible."),
        text("suffix", "How its name ends").default(""),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let folder = args.filled("path").or(host.env("TMPDIR")).unwrap_or("/tmp");
    let folder = path::absolute(&host.system().identity().current_dir, folder);
    let name = |hash: &str| format!("{}{}{}", args.str("prefix"), &hash[..8], args.str("suffix"));
    let path = unused_path(host, |hash| path::join(&folder, &name(hash)))?;
    let private = |mode| Attributes { mode: Some(mode), ..Attributes::default() };
    host.apply(|system| match args.str("state") {
        "file" => system.write(&path, &mut std::io::empty(), &private(0o600)),
        _ => system
            .create_dir(&path)
            .and_then(|()| system.set_attributes(&path, &private(0o700), true)),
    })
    .or_fail(|error| Failure::new(error.to_string()))?;
    Ok(map! { "path" => path })
}

/// A path that is not taken, made from 40 hex digits.
pub(crate) fn unused_path(host: &Host, make: impl Fn(&str) -> String) -> Result<String> {
    let mut hash = noise(host)?;
    while host.entry(&make(&hash))?.is_some() {
        hash = Algorithm::SHA1.of_bytes(hash.as_bytes());
    }
    Ok(make(&hash))
}

/// 40 hex digits. They are hard to guess on a real host, whose scratch folder has a random name,
/// and the same in every run on a simulated one.
pub(crate) fn noise(host: &Host) -> Result<String> {
    let seed = format!("{}{}", host.system().scratch_dir()?, host.system().now());
    Ok(Algorithm::SHA1.of_bytes(seed.as_bytes()))
}
