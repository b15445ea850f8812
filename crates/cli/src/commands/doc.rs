//! `understudy doc`

use itertools::Itertools;
use understudy_report::Text;
use understudy_value::{Problem, Span};

use crate::console::Console;
use crate::failure::{Exit, Failure};
use crate::view::module::{self, ModuleDoc};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Without one, all are listed
    module: Option<String>,
    /// Print data in place of text
    #[arg(long)]
    json: bool,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with_all = ["module", "json"])]
    markdown: bool,
}

pub(crate) fn main(arguments: &Arguments, console: &Console) -> Exit {
    if let Some(name) = &arguments.module {
        let module = find(name)?;
        if arguments.json {
            console.json(&module)
        } else {
            console.out(module::page(&module))
        }
        return Ok(0);
    }
    let modules = understudy_modules::all().sorted_by_key(|it| it.name).map_into().collect_vec();
    match (arguments.json, arguments.markdown) {
        (true, _) => console.json(&modules),
        (_, true) => console.out(Text::from(module::markdown(&modules))),
        _ => console.out(module::index(&modules)),
    }
    Ok(0)
}

fn find(name: &str) -> Result<ModuleDoc, Failure> {
    if let Some(module) = understudy_modules::find(name) {
        return Ok(module.into());
    }
    let message = match understudy_modules::is_known_elsewhere(name) {
        true => format!("Understudy does not implement the module '{name}'"),
        false => format!("there is no module named '{name}'"),
    };
    let problem = Problem::new(Span::default(), message).with_help("`understudy doc` lists them");
    Err(problem.suggesting(name, understudy_modules::all().map(|module| module.name)).into())
}
