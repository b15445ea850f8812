//! The modules' declarations, for a terminal and as Markdown.

use itertools::Itertools;
use serde::Serialize;
use understudy_modules::{Module, Parameter, Support};
use understudy_report::{Style, Text};

use super::{paragraph, table};

#[derive(Serialize)]
pub(crate) struct ModuleDoc {
    name: &'static str,
    collection: &'static str,
    aliases: &'static [&'static str],
    summary: &'static str,
    check_mode: &'static str,
    diff_mode: &'static str,
    #[serde(skip)]
    under_check: &'static str,
    parameters: Vec<ParameterDoc>,
}

#[derive(Serialize)]
struct ParameterDoc {
    name: &'static str,
    #[serde(rename = "type")]
    kind: &'static str,
    help: &'static str,
    aliases: &'static [&'static str],
    choices: &'static [&'static str],
    default: Option<&'static str>,
    required: bool,
    implemented: bool,
}

impl From<&Module> for ModuleDoc {
    fn from(module: &Module) -> Self {
        let parameters = module.parameters().filter(|it| !it.name.starts_with('_'));
        let parameters = parameters.sorted_by_key(|it| (!it.implemented, !it.required, it.name));
        Self {
            name: module.name,
            collection: module.collection,
            aliases: module.aliases,
            summary: module.summary,
            check_mode: module.check_mode.name(),
            diff_mode: module.diff_mode.name(),
            under_check: match module.check_mode {
                Support::Full => "it looks at the host and predicts",
                Support::Partial => "it predicts in some cases, and is skipped in the rest",
                Support::None => "it cannot predict",
            },
            parameters: parameters.map(ParameterDoc::from).collect(),
        }
    }
}

impl From<&Parameter> for ParameterDoc {
    fn from(parameter: &Parameter) -> Self {
        let &Parameter { name, help, aliases, choices, default, required, implemented, .. } =
            parameter;
        let kind = parameter.kind.name();
        Self { name, kind, help, aliases, choices, default, required, implemented }
    }
}

impl ParameterDoc {
    fn description(&self) -> String {
        let quoted = |words: &[&str]| words.iter().map(|word| format!("`{word}`")).join(", ");
        let sentences = [
            self.required.then(|| "Required".to_owned()),
            (!self.help.is_empty()).then(|| self.help.to_owned()),
            (!self.choices.is_empty()).then(|| format!("One of {}", quoted(self.choices))),
            self.default.filter(|it| !it.is_empty()).map(|default| format!("Default: `{default}`")),
            (!self.aliases.is_empty()).then(|| format!("Also spelt {}", quoted(self.aliases))),
        ];
        sentences.into_iter().flatten().map(|it| format!("{}.", it.trim_end_matches('.'))).join(" ")
    }
}

impl ModuleDoc {
    fn implemented(&self) -> impl Iterator<Item = &ParameterDoc> {
        self.parameters.iter().filter(|parameter| parameter.implemented)
    }

    fn lacking(&self) -> Option<String> {
        let lacking = self.parameters.iter().filter(|parameter| !parameter.implemented);
        let names = lacking.map(|parameter| format!("`{}`", parameter.name)).join(", ");
        (!names.is_empty()).then(|| format!("Not implemented, and refused by name: {names}."))
    }
}

pub(crate) fn index(modules: &[ModuleDoc]) -> Text {
    let support =
        |word: &str| (if word == "full" { Style::Ok } else { Style::Changed }, word.to_owned());
    let heading =
        ["module", "check", "diff"].map(|title| (Style::Faint, title.to_owned())).to_vec();
    let rows = modules.iter().map(|module| {
        let (name, summary) = (module.name.to_owned(), module.summary.to_owned());
        let diff = (Style::Faint, module.diff_mode.to_owned());
        vec![(Style::Strong, name), support(module.check_mode), diff, (Style::Plain, summary)]
    });
    let mut out = Text::default();
    table(&mut out, 0, &[heading].into_iter().chain(rows).collect_vec());
    out
}

pub(crate) fn page(module: &ModuleDoc) -> Text {
    let mut out = Text::default();
    out.push(Style::Strong, format!("{}.{}", module.collection, module.name));
    out.line(Style::Plain, format!(": {}\n", module.summary));
    out.line(Style::Plain, format!("  check mode: {} ({})", module.check_mode, module.under_check));
    out.line(Style::Plain, format!("  diff mode: {}", module.diff_mode));
    for parameter in module.implemented() {
        out.plain("\n  ").push(Style::Strong, parameter.name);
        out.line(Style::Faint, format!("  {}", parameter.kind));
        paragraph(&mut out, "    ", Style::Plain, &parameter.description());
    }
    if let Some(lacking) = module.lacking() {
        paragraph(out.plain("\n"), "  ", Style::Warning, &lacking);
    }
    out
}

pub(crate) fn markdown(modules: &[ModuleDoc]) -> String {
    let mut page = "# Modules\n\nMade by `understudy doc --markdown > docs/modules.md`. \
                    Any other module runs [in Python](python-modules.md) on real hosts, and must be scripted for simulated ones.\n\n\
                    | Module | Check mode | Diff mode | Job |\n| --- | --- | --- | --- |\n"
        .to_owned();
    for ModuleDoc { name, check_mode, diff_mode, summary, .. } in modules {
        page += &format!("| [{name}](#{name}) | {check_mode} | {diff_mode} | {summary} |\n");
    }
    for module in modules {
        let ModuleDoc { name, collection, summary, .. } = module;
        page += &format!("\n## {name}\n\n`{collection}.{name}`. {summary}.\n");
        for (index, parameter) in module.implemented().enumerate() {
            if index == 0 {
                page += "\n| Parameter | Type | Meaning |\n| --- | --- | --- |\n";
            }
            let description = parameter.description().replace('|', "\\|");
            page += &format!("| `{}` | {} | {description} |\n", parameter.name, parameter.kind);
        }
        page.extend(module.lacking().map(|lacking| format!("\n{lacking}\n")));
    }
    page
}
