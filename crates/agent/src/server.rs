//! The host's end.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use understudy_local::LocalMachine;
use understudy_modules::{Request, Transfer, execute};
use understudy_system::Real;

use crate::GREETING;
use crate::wire::{Message, Outcome, Stream, receive, send, send_stream};

/// Replies that come faster than this share a packet. Sending one is also how the agent learns
/// that the controller has gone, and that the rest of the batch must not run.
const LINGER: Duration = Duration::from_millis(10);

/// Serves a controller on standard input and output until it hangs up.
pub fn serve() -> io::Result<()> {
    // Under the `local` connection Ctrl-C reaches the agent too, which must live to tidy up.
    signal_hook::flag::register(signal_hook::consts::SIGINT, Default::default())?;
    std::panic::set_hook(Box::new(|panic| {
        // The message might quote a secret.
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let _ = output().and_then(|mut output| send(&mut output, &Message::Crashed(place)));
    }));
    let mut output = output()?;
    output.write_all(GREETING.as_bytes())?;
    let controller = Peer(RefCell::new(BufWriter::new(output)));
    let mut system = Real(LocalMachine::default());
    while !io::stdin().lock().fill_buf()?.is_empty() {
        let batch: Vec<Request> = receive(&mut io::stdin())?;
        let mut flushed = Instant::now();
        for request in &batch {
            let reply = execute(request, &mut system, &controller);
            let mut output = controller.0.borrow_mut();
            send(&mut *output, &Message::Reply(Box::new(reply)))?;
            if flushed.elapsed() > LINGER || request.timeout.is_some() {
                output.flush()?;
                flushed = Instant::now();
            }
        }
        controller.0.borrow_mut().flush()?;
    }
    Ok(())
}

/// Standard output without its buffering by lines.
fn output() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

struct Peer(RefCell<BufWriter<File>>);

impl Transfer for Peer {
    fn open(&self, stored_path: &str) -> io::Result<Box<dyn Read + '_>> {
        let output = &mut *self.0.borrow_mut();
        send(output, &Message::Open(stored_path.to_owned()))?;
        output.flush()?;
        Ok(Box::new(Stream::new(io::stdin())))
    }

    fn deliver(&self, content: &mut dyn Read) -> io::Result<()> {
        let output = &mut *self.0.borrow_mut();
        send(output, &Message::Deliver)?;
        send_stream(output, Ok(content))?;
        output.flush()?;
        receive::<Outcome>(&mut io::stdin())?.map_err(io::Error::other)
    }
}
