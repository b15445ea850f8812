//! `slurp`

use base64::prelude::{BASE64_STANDARD, Engine};
use understudy_system::Errno;

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "slurp",
    summary: "Read a file into the result",
    writes: false,
    parameters: &[
        path("src", "The file").required().aliases(&["path"]),
        flag("armor", "Give it in base64").default("true"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let src = args.str("src");
    let bytes = host.system().read(src).or_fail(|error| {
        Failure::new(match error {
            _ if error.is(Errno::NotFound) => format!("File not found: {src}"),
            _ if error.is(Errno::PermissionDenied) => format!("File is not readable: {src}"),
            _ if error.is(Errno::IsADirectory) => {
                format!("Source is a directory and must be a file: {src}")
            }
            _ => format!("Unable to slurp file: {error}"),
        })
    })?;
    let (content, encoding) = match args.is("armor") {
        true => (BASE64_STANDARD.encode(bytes), "base64"),
        false => (String::from_utf8_lossy(&bytes).into_owned(), "utf-8"),
    };
    Ok(map! { "content" => content, "source" => src, "encoding" => encoding })
}
