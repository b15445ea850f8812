//! A line on the terminal that says which hosts a slow task is waiting for.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use understudy_ssh::{Busy, Hosts};

use crate::console::Console;

const SLOW: Duration = Duration::from_secs(2);
const REFRESH: Duration = Duration::from_millis(250);
const MOST_NAMES: usize = 4;

pub(crate) fn shown<T>(hosts: &Hosts, console: &Console, run: impl FnOnce() -> T) -> T {
    // Output that goes through a pipe, as to `tee`, would land in the middle of the line.
    let is_terminal = io::stdout().is_terminal() && io::stderr().is_terminal();
    if !is_terminal || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        return run();
    }
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                console.status(&line(&hosts.busy()));
            }
            console.status("");
        });
        run()
    })
}

fn line(busy: &[Busy]) -> String {
    let Some(waited) = busy.first().map(|it| it.since.elapsed()).filter(|it| *it >= SLOW) else {
        return String::new();
    };
    let names: Vec<_> = busy.iter().take(MOST_NAMES).map(|it| it.host.as_str()).collect();
    let more = match busy.len() - names.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let seconds = waited.as_secs();
    format!("{}:{:02} waiting for {}{more}", seconds / 60, seconds % 60, names.join(", "))
}
