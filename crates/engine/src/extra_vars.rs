//! Reading `-e`.

use std::sync::Arc;

use understudy_playbook::{Fault, Layer};
use understudy_project::Project;
use understudy_text::key_value;
use understudy_trace::Level;
use understudy_value::{FileName, Map, Marks, Problem, Span, Value, yaml};

const SOURCE: &str = "<command line>";

/// One `-e`: `@file`, YAML or JSON, or `name=value` pairs.
pub(crate) fn layer(written: &str, project: &Project) -> Result<Layer, Fault> {
    let refuse = |cause: String| Fault::general(Problem::new(Span::of_file(SOURCE), cause));
    let vars = match written.chars().next() {
        Some('@') => project.load_yaml(&written[1..]).map_err(Fault::general)?,
        Some('/' | '.') => {
            return Err(refuse(format!(
                "to read extra variables from a file, write -e @{written}"
            )));
        }
        Some('{' | '[') => yaml::parse(written, FileName::new(SOURCE), true)?,
        _ => {
            let trusted =
                |text: String| Value::from(text).at(Span::of_file(SOURCE)).marked(Marks::TRUSTED);
            let parsed =
                key_value::parse(written).map_err(|cause| refuse(format!("in -e: {cause}")))?;
            let raw = parsed.raw.map(|raw| (understudy_playbook::RAW_PARAMS.to_owned(), raw));
            parsed
                .pairs
                .into_iter()
                .chain(raw)
                .map(|(name, text)| (trusted(name), trusted(text)))
                .collect::<Map>()
                .into()
        }
    };
    let map: Option<Arc<Map>> = vars.shared_map();
    let cause = || refuse(format!("extra variables must be a mapping, not a {}", vars.type_name()));
    Ok(Layer::new(Level::ExtraVars, map.ok_or_else(cause)?))
}
