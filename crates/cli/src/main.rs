//! The `understudy` binary.
#![allow(clippy::disallowed_methods)]

mod commands;
mod console;
mod failure;
mod performance;
mod progress;
mod site;
mod view;

use std::process::ExitCode;
use std::thread;

use clap::Parser;

use crate::commands::Cli;
use crate::console::Console;
use crate::failure::Failure;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Templates and includes nest. Only the pages that get used cost memory.
const STACK_SIZE: usize = 256 << 20;

fn main() -> ExitCode {
    if let Some(code) = understudy_ssh::serve_as_helper() {
        return code;
    }
    let command = Cli::parse().command;
    let console = Console::open();
    let outcome = thread::scope(|scope| {
        let roomy = thread::Builder::new().stack_size(STACK_SIZE);
        let worker = roomy.spawn_scoped(scope, || command.run(&console))?;
        worker.join().unwrap_or_else(|panic| {
            console.flush();
            std::panic::resume_unwind(panic)
        })
    });
    let code = outcome.unwrap_or_else(|failure| failure.report(&console));
    match console.close() {
        Ok(()) => code.into(),
        Err(error) => {
            let failure = Failure::new(format!("the output could not be written: {error}"));
            failure.report(&console).max(code).into()
        }
    }
}
