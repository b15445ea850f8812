//! `understudy run`

use std::sync::Arc;

use understudy_controller::Controller;
use understudy_engine::{Options, Refusal};
use understudy_local::LocalController;
use understudy_python::{Library, Obstacle, WithPython, obstacles};
use understudy_report::{Severity, Sources, Style, Text};
use understudy_scenario::{Flags, Launch, Link};
use understudy_ssh::Hosts;
use understudy_value::{Problem, Span};

use crate::console::Console;
use crate::failure::{Exit, Failure};
use crate::performance::{self, Reporting};
use crate::progress;

/// Ansible's exit code for a module that it cannot find.
const CANNOT_LOAD: i32 = 4;

#[derive(clap::Args)]
#[command(mut_arg("simulation", |it| it.hide(true)), mut_arg("assume_ok", |it| it.hide(true)))]
pub(crate) struct Arguments {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn main(Arguments { flags, reporting }: Arguments, console: &Console) -> Exit {
    if flags.simulation.is_some() || flags.assume_ok {
        return Err(Failure::new(
            "--simulation and --assume-ok belong to `understudy simulate`; `run` changes real hosts",
        ));
    }
    refuse_link(&flags)?;
    let controller = Arc::new(LocalController::default());
    let launch = Launch::open(controller.clone(), flags)?;
    let options =
        with_passwords(&launch, Options { debugs: true, ..launch.options(reporting.json) })?;
    let job = launch.load(options, true)?;
    let library = Library::new(launch.project.clone());
    if !launch.flags.only_lists() {
        warn_or_stop(obstacles(&job, &library), &launch, console)?;
    }
    controller.catch_interrupts()?;
    let hosts = Hosts::new(controller);
    let exit = progress::shown(&hosts, console, || {
        let transport = WithPython { hosts: &hosts, library: &library };
        performance::perform(&launch, &job, &transport, &reporting, console)
    });
    if let names @ [_, ..] = hosts.cut_short().as_slice() {
        let mut text = Text::default();
        text.line(Style::Warning, format!("Interrupted in mid-task on: {}", names.join(", ")));
        console.err(text);
    }
    exit
}

/// Stops for a task that is sure to be reached, rather than leave hosts half configured.
fn warn_or_stop(
    obstacles: Vec<Obstacle>,
    launch: &Launch,
    console: &Console,
) -> Result<(), Failure> {
    console.configure(launch);
    let (certain, possible): (Vec<_>, Vec<_>) = obstacles.into_iter().partition(|it| it.is_certain);
    for Obstacle { problem, .. } in possible {
        let message = format!("This task will fail if it is reached. {}", problem.message);
        let warning = Problem { message, ..problem };
        console.err(
            Sources::new(launch.project.controller().clone()).problem(Severity::Warning, &warning),
        );
    }
    if certain.is_empty() {
        return Ok(());
    }
    let mut problems: Vec<_> = certain.into_iter().map(|it| it.problem).collect();
    problems.push(Problem::new(Span::default(), "Nothing was run, and no host was changed."));
    Err(Refusal::new(problems, CANNOT_LOAD).with_warnings_of(&launch.project).into())
}

pub(crate) fn refuse_link(flags: &Flags) -> Result<(), Failure> {
    if flags.playbooks.iter().any(|playbook| Link::is_one(playbook)) {
        return Err(Failure::new(
            "a link never reaches real hosts: `understudy simulate` runs it, and `understudy unpack` \
             writes its files out for you to read",
        ));
    }
    Ok(())
}

pub(crate) fn with_passwords(launch: &Launch, options: Options) -> Result<Options, Failure> {
    if launch.flags.only_lists() {
        return Ok(options);
    }
    let (settings, controller) = (launch.project.settings(), &**launch.project.controller());
    let password = |asks: bool, question: &str, file: &Option<String>| match (asks, file) {
        (true, _) => ask(controller, question).map(Some),
        (false, Some(file)) => read(controller, file).map(Some),
        (false, None) => Ok(None),
    };
    let login = password(settings.ask_pass, "SSH password: ", &settings.connection_password_file)?;
    let question = match login {
        Some(_) => "BECOME password[defaults to SSH password]: ",
        None => "BECOME password: ",
    };
    let escalation = password(settings.become_ask_pass, question, &settings.become_password_file)?;
    let become_password =
        escalation.and_then(|given| if given.is_empty() { login.clone() } else { Some(given) });
    Ok(Options { login_password: login, become_password, ..options })
}

fn ask(controller: &dyn Controller, question: &str) -> Result<String, Failure> {
    controller.prompt(question, false).ok_or_else(|| {
        Failure::new(
            "there is no terminal to ask for a password: give --connection-password-file or \
             --become-password-file",
        )
    })
}

/// As in Ansible, a file that can be run is run, and what it prints is the password.
fn read(controller: &dyn Controller, file: &str) -> Result<String, Failure> {
    let fail = |cause: String| Failure::new(format!("the password file '{file}' {cause}"));
    let is_script = controller.entry(file).is_some_and(|it| !it.is_dir && it.mode & 0o111 != 0);
    let bytes = match is_script {
        true => match controller.run(&[file], &controller.current_dir()) {
            Ok(ran) if ran.rc == 0 => ran.stdout,
            Ok(ran) => return Err(fail(format!("was run, and exited with {}", ran.rc))),
            Err(error) => return Err(fail(format!("could not be run: {error}"))),
        },
        false => controller.read(file).map_err(|it| fail(format!("could not be read: {it}")))?,
    };
    let text = String::from_utf8_lossy(&bytes);
    match text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']) {
        "" => Err(fail("gives an empty password".to_owned())),
        password => Ok(password.to_owned()),
    }
}
