//! `understudy completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::console::Console;
use crate::failure::Exit;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    shell: Shell,
}

pub(crate) fn main(arguments: &Arguments, console: &Console) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "understudy", &mut script);
    console.out(String::from_utf8_lossy(&script).into_owned().into());
    Ok(0)
}
