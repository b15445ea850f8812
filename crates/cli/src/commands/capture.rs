//! `understudy capture`

use std::sync::Arc;

use understudy_engine::Options;
use understudy_local::LocalController;
use understudy_report::{Style, Text};
use understudy_scenario::{CaptureOptions, Captured, Flags, Launch, capture};
use understudy_ssh::Hosts;

use super::run::{refuse_link, with_passwords};
use crate::console::Console;
use crate::failure::Exit;

/// As Ansible's, for a host that could not be reached.
const INCOMPLETE: u8 = 4;

#[derive(clap::Args)]
#[command(mut_arg("simulation", |it| it.hide(true)), mut_arg("assume_ok", |it| it.hide(true)))]
pub(crate) struct Arguments {
    /// Keep the content of the files whose paths match, and not just their checksums
    #[arg(long, value_name = "GLOB")]
    content: Vec<String>,
    #[command(flatten)]
    flags: Flags,
}

pub(crate) fn main(Arguments { content, flags }: Arguments, console: &Console) -> Exit {
    refuse_link(&flags)?;
    let controller = Arc::new(LocalController::default());
    let without_vault = Flags { ask_vault_password: false, ..flags.clone() };
    let Options { login_password, become_password, .. } =
        with_passwords(&Launch::open(controller.clone(), without_vault)?, Options::default())?;
    let options = CaptureOptions { content, login_password, become_password };
    let Captured { text, wanted_content, failures } =
        capture(controller.clone(), flags, &Hosts::new(controller), &options)?;

    let (mut out, mut notes) = (Text::default(), Text::default());
    out.plain(text);
    console.out(out);
    if !wanted_content.is_empty() {
        notes.line(
            Style::Warning,
            "The playbook reads these files. To keep one's content, give --content GLOB:",
        );
        wanted_content.iter().for_each(|path| _ = notes.plain(format!("  {path}\n")));
    }
    for (host, why) in &failures {
        notes.line(
            Style::Warning,
            format!("{host} could not be read, so its twin is unreachable: {why}"),
        );
    }
    console.err(notes);
    Ok(if failures.is_empty() { 0 } else { INCOMPLETE })
}
