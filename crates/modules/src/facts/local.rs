//! The host's own facts: `*.fact` files that hold, or print, JSON or INI.

use understudy_system::{Command, Error};
use understudy_text::ini;
use understudy_value::json;

use crate::framework::*;

pub(super) fn gather(host: &mut Host, folder: &str) -> Outcome {
    let entries = match host.system().list(folder) {
        Err(Error::Os { .. }) => Vec::new(),
        entries => entries?,
    };
    let mut facts = Map::new();
    for (file, _) in entries {
        let Some(name) = file.strip_suffix(".fact").filter(|_| !file.starts_with('.')) else {
            continue;
        };
        let path = format!("{folder}/{file}");
        let fact = text_of(host, &path)?.and_then(|text| {
            parse(&text)
                .ok_or(format!("error loading facts as JSON or ini - please check content: {path}"))
        });
        facts.set(
            name,
            fact.unwrap_or_else(|complaint| {
                host.warn(&complaint);
                complaint.into()
            }),
        );
    }
    Ok(facts)
}

/// The file's text or output, or else what to say in its place.
fn text_of(host: &Host, path: &str) -> Outcome<Result<String, String>> {
    let read = match host.target(path)? {
        Some(file) if file.mode & 0o100 != 0 => match host.system().query(&Command::new([path])) {
            Ok(output) if output.rc != 0 => {
                return Ok(Err(format!(
                    "Failure executing fact script ({path}), rc: {}, err: {}",
                    output.rc,
                    output.err()
                )));
            }
            output => output.map(|output| output.stdout),
        },
        _ => host.system().read(path),
    };
    match read {
        Err(error @ Error::Os { .. }) => Ok(Err(format!("Could not read fact ({path}): {error}"))),
        read => Ok(Ok(String::from_utf8_lossy(&read?).into_owned())),
    }
}

fn parse(text: &str) -> Option<Value> {
    json::parse(text).ok().or_else(|| {
        let document = ini::Document::parse(text, ini::Syntax::default()).ok()?;
        let entries = |name| {
            document.entries(name).into_iter().flatten().map(|it| (&it.key, it.value.as_ref()))
        };
        let sections =
            document.sections.iter().filter(|section| section.name != ini::DEFAULT_SECTION);
        Some(
            sections
                .map(|section| (&section.name, entries(&section.name).collect::<Map>()))
                .collect::<Map>()
                .into(),
        )
    })
}
