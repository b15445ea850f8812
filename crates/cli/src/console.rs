//! Standard output and standard error: buffered, yet never more than a moment behind.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use understudy_report::{Printed, Text};
use understudy_scenario::Launch;

const LONGEST_DELAY: Duration = Duration::from_millis(25);
const BUFFER_SIZE: usize = 64 << 10;

pub(crate) struct Console(Arc<Mutex<Streams>>);

struct Streams {
    stdout: BufWriter<io::Stdout>,
    is_terminal: [bool; 2],
    /// `None` means colour on a terminal only.
    colour: Option<bool>,
    /// Whether the terminal's last line is a status, to be erased before anything else is written.
    has_status: bool,
    /// A run is not abandoned half-way for want of a reader, so a failed write waits here.
    failure: Option<io::Error>,
}

impl Console {
    pub(crate) fn open() -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let streams = Arc::new(Mutex::new(Streams {
            stdout: BufWriter::with_capacity(BUFFER_SIZE, io::stdout()),
            is_terminal: [io::stdout().is_terminal(), io::stderr().is_terminal()],
            colour: is_set("NO_COLOR").then_some(false),
            has_status: false,
            failure: None,
        }));
        let shared = streams.clone();
        thread::spawn(move || {
            loop {
                thread::sleep(LONGEST_DELAY);
                shared.lock().flush();
            }
        });
        Self(streams)
    }

    /// Follows Ansible's settings for colour.
    pub(crate) fn configure(&self, launch: &Launch) {
        let settings = launch.project.settings();
        if settings.force_color || settings.nocolor {
            self.0.lock().colour = Some(settings.force_color);
        }
    }

    /// The terminal's width, or 80.
    pub(crate) fn columns(&self) -> usize {
        let size = rustix::termios::tcgetwinsize(io::stdout()).ok();
        size.map(|size| size.ws_col.into()).filter(|columns| *columns > 0).unwrap_or(80)
    }

    /// Shows a line on the terminal until the next output. An empty one erases it.
    pub(crate) fn status(&self, line: &str) {
        let mut streams = self.0.lock();
        streams.erase_status();
        if !line.is_empty() {
            streams.flush();
            let fits = line.chars().filter(|it| !it.is_control()).take(self.columns() - 1);
            streams.has_status = write!(io::stderr(), "{}", fits.collect::<String>()).is_ok();
        }
    }

    pub(crate) fn out(&self, text: Text) {
        self.print(Printed { stdout: text, stderr: Text::default() });
    }

    pub(crate) fn err(&self, text: Text) {
        self.print(Printed { stdout: Text::default(), stderr: text });
    }

    pub(crate) fn print(&self, Printed { stdout, stderr }: Printed) {
        let mut streams = self.0.lock();
        streams.erase_status();
        if !stdout.is_empty() {
            let text = streams.render(stdout, streams.is_terminal[0]);
            streams.write(text.as_bytes());
        }
        if !stderr.is_empty() {
            streams.flush();
            let text = streams.render(stderr, streams.is_terminal[1]);
            let written = io::stderr().write_all(text.as_bytes());
            streams.keep(written);
        }
    }

    pub(crate) fn json(&self, data: &impl Serialize) {
        let mut streams = self.0.lock();
        let written = serde_json::to_writer_pretty(&mut streams.stdout, data);
        streams.keep(written.map_err(io::Error::from));
        streams.write(b"\n");
    }

    pub(crate) fn flush(&self) {
        self.0.lock().flush();
    }

    /// A reader that has left, as `head` does, is no failure.
    pub(crate) fn close(&self) -> io::Result<()> {
        let mut streams = self.0.lock();
        streams.flush();
        streams.failure.take().filter(|it| it.kind() != ErrorKind::BrokenPipe).map_or(Ok(()), Err)
    }
}

impl Streams {
    fn render(&self, mut text: Text, is_terminal: bool) -> String {
        if is_terminal {
            text.disarm();
        }
        if self.colour.unwrap_or(is_terminal) { text.to_ansi() } else { text.to_string() }
    }

    fn erase_status(&mut self) {
        if std::mem::take(&mut self.has_status) {
            let erased = io::stderr().write_all(b"\r\x1b[K");
            self.keep(erased);
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        self.erase_status();
        let written = self.stdout.write_all(bytes);
        self.keep(written);
    }

    fn flush(&mut self) {
        let flushed = self.stdout.flush();
        self.keep(flushed);
    }

    fn keep(&mut self, outcome: io::Result<()>) {
        self.failure = self.failure.take().or(outcome.err());
    }
}
