//! `template`

use understudy_text::path;

use super::install::INSTALLING;
use super::{ATTRIBUTES, Encoding, SAFEGUARDS, copy};
use crate::framework::*;
use crate::{Attachment, Content, Request};

pub(super) static MODULE: Module = Module {
    name: "template",
    summary: "Render a Jinja template on the controller and put the result on the host",
    diff_mode: Support::Full,
    parameters: &[
        text("src", "The template").required(),
        text("variable_start_string", "What opens an expression").default("{{"),
        text("variable_end_string", "What closes an expression").default("}}"),
        text("block_start_string", "What opens a statement").default("{%"),
        text("block_end_string", "What closes a statement").default("%}"),
        text("comment_start_string", "What opens a comment").default("{#"),
        text("comment_end_string", "What closes a comment").default("#}"),
        flag("trim_blocks", "Drop the newline after a statement").default("true"),
        flag("lstrip_blocks", "Drop the indent before a statement").default("false"),
        text("newline_sequence", r"What ends a line: \n, \r or \r\n").default(r"\n"),
        text("output_encoding", "The encoding of the result").default("utf-8"),
        flag("decrypt", "Has no effect: a vault is always decrypted"),
    ],
    shared: &[INSTALLING, SAFEGUARDS, ATTRIBUTES],
    prepare: Some(prepare),
    run: Some(copy::install_attachment),
    ..Module::DEFAULT
};

fn prepare(request: &mut Request, task: &dyn Task) -> Outcome<()> {
    if request.args.take("state").is_some_and(|state| !state.is_null()) {
        return fail!("'state' cannot be specified on a template");
    }
    if !(request.args.is("src") && request.args.is("dest")) {
        return fail!("src and dest are required");
    }
    let mut args = validate(&MODULE, &request.args)?;
    let newline = args.str("newline_sequence").replace(r"\r", "\r").replace(r"\n", "\n");
    if !matches!(newline.as_str(), "\n" | "\r" | "\r\n") {
        return fail!(r"newline_sequence needs to be one of: \n, \r or \r\n");
    }
    args.values.set("newline_sequence", newline);
    let encoding = Encoding::named(args.str("output_encoding"))?;
    let found = task.find("templates", args.str("src"))?;
    request.attachments = vec![Attachment {
        name: path::basename(&found).to_owned(),
        mode: task.controller().entry(&found).map_or(0o644, |entry| entry.mode),
        content: Content::Inline(encoding.encode(&task.render(&found, &args.values)?)?),
    }];
    request.args.set("src", found);
    Ok(())
}
