//! Rendering a template file, for the module and the lookup.

use chrono::DateTime;
use understudy_lang::{Error, FileOptions, Syntax};
use understudy_text::path;
use understudy_value::{Data, Map, Marks, Value, map};

use crate::Context;
use crate::options::Options;

/// Renders the file at `found`, given the `template` module's arguments: `src` as written, `dest`,
/// and those of the syntax. A lone expression keeps its type.
pub fn render_file(
    context: &Context<'_>,
    found: &str,
    args: &Map,
    extra: &Map,
) -> Result<Value, Error> {
    // Resolving it changes nothing, but notes that a secret was read.
    let file = context.templar.resolve(&context.project.read_value(found)?)?;
    let text = file.as_str().unwrap_or_default();
    let folders = context.search_path.iter().map(String::as_str).chain([path::dirname(found)]);
    let search_path =
        folders.flat_map(|folder| [path::join(folder, "templates"), folder.to_owned()]).collect();
    let options = FileOptions { syntax: syntax(&Options(args.clone())), search_path };
    let mut variables = own_variables(context, found, text, args)?;
    variables.extend(extra.clone());
    let rendered = context.templar.render_file(found, text, &options, &variables)?;
    Ok(rendered.marked(file.marks))
}

fn syntax(options: &Options) -> Syntax {
    let mut syntax = Syntax::default();
    for (name, field) in [
        ("block_start_string", &mut syntax.block_start_string),
        ("block_end_string", &mut syntax.block_end_string),
        ("variable_start_string", &mut syntax.variable_start_string),
        ("variable_end_string", &mut syntax.variable_end_string),
        ("comment_start_string", &mut syntax.comment_start_string),
        ("comment_end_string", &mut syntax.comment_end_string),
        ("newline_sequence", &mut syntax.newline_sequence),
    ] {
        if let Some(text) = options.text(name) {
            *field = text;
        }
    }
    Syntax {
        trim_blocks: options.flag("trim_blocks", true),
        lstrip_blocks: options.flag("lstrip_blocks", false),
        ..syntax
    }
}

fn own_variables(context: &Context<'_>, found: &str, text: &str, args: &Map) -> Result<Map, Error> {
    let controller = context.project.controller();
    let (now, modified) =
        (controller.now(), controller.entry(found).map_or(0, |entry| entry.modified));
    let local = DateTime::from_timestamp(modified, 0)
        .map(|time| time.with_timezone(now.offset()).naive_local());
    let mut variables = map! {
        "template_path" => args.get("src"),
        "template_fullpath" => path::normalize(found),
        "template_destpath" => args.get("dest"),
        "template_mtime" => local.map(|time| Data::DateTime(time, None)),
        "template_run_date" => Data::DateTime(now.naive_local(), None),
    };
    let managed = managed(context, modified)?;
    // Each of these costs a process, so it is found only for a template that may read it.
    let may_read = |name: &str| [text, &managed].iter().any(|text| text.contains(name));
    if may_read("template_host") {
        variables.set("template_host", context.run(&["uname", "-n"], "uname")?.trim());
    }
    if may_read("template_uid") {
        variables.set(
            "template_uid",
            context.run(&["ls", "-ld", found], "ls")?.split_whitespace().nth(2),
        );
    }
    if context.templar.scope().variable("ansible_managed").is_none() {
        variables.set("ansible_managed", Value::from(managed).marked(Marks::TRUSTED));
    }
    Ok(variables)
}

/// The setting may hold `{file}`, `{host}`, `{uid}`, and the file's time as `strftime` writes it.
fn managed(context: &Context<'_>, modified: i64) -> Result<String, Error> {
    let mut text = context.project.settings().ansible_managed.replace("{{", "{").replace("}}", "}");
    for (field, variable) in
        [("{file}", "template_path"), ("{host}", "template_host"), ("{uid}", "template_uid")]
    {
        text = text.replace(field, &format!("{{{{ {variable} }}}}"));
    }
    if !text.contains('%') {
        return Ok(text);
    }
    Ok(context
        .templar
        .filter("strftime", &text.into(), &[modified.into()], &Map::new())?
        .to_string())
}
