//! A TCP relay that can be slow, hang, or break after a chosen number of bytes.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    ToHost,
    FromHost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The connection breaks.
    Cut,
    /// As [`Link::hang`].
    Hang,
}

pub struct Link {
    port: u16,
    listener: TcpListener,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    one_way_delay: Duration,
    hung: AtomicBool,
    connections: AtomicU64,
    traffic: Mutex<Traffic>,
}

#[derive(Default)]
struct Traffic {
    carried: [u64; 2],
    last: Option<Direction>,
    round_trips: u64,
    /// With the bytes that may pass before it.
    planned: Option<(Fault, Direction, u64)>,
}

impl Link {
    pub(crate) fn open(
        listener: TcpListener,
        delay: Duration,
        connect: impl Fn() -> io::Result<TcpStream> + Send + 'static,
    ) -> io::Result<Self> {
        let state = Arc::new(State { one_way_delay: delay / 2, ..State::default() });
        let (accepting, shared) = (listener.try_clone()?, state.clone());
        thread::spawn(move || {
            for near in accepting.incoming().map_while(Result::ok) {
                let Ok(far) = connect() else { continue };
                shared.connections.fetch_add(1, SeqCst);
                let (near, far) = (Arc::new(near), Arc::new(far));
                relay(&shared, Direction::ToHost, near.clone(), far.clone());
                relay(&shared, Direction::FromHost, far, near);
            }
        });
        Ok(Self { port: listener.local_addr()?.port(), listener, state })
    }

    /// On 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// How many connections it has relayed.
    pub fn connections(&self) -> u64 {
        self.state.connections.load(SeqCst)
    }

    /// How many bytes it has relayed.
    pub fn carried(&self, direction: Direction) -> u64 {
        self.state.traffic.lock().carried[direction as usize]
    }

    /// How many times the host has spoken after being spoken to.
    pub fn round_trips(&self) -> u64 {
        self.state.traffic.lock().round_trips
    }

    /// Brings on a fault, once, when this many more bytes have passed.
    pub fn fail_after(&self, fault: Fault, direction: Direction, bytes: u64) {
        self.state.traffic.lock().planned = Some((fault, direction, bytes));
    }

    /// Whether a fault is still to come.
    pub fn is_armed(&self) -> bool {
        self.state.traffic.lock().planned.is_some()
    }

    pub fn is_hung(&self) -> bool {
        self.state.hung.load(SeqCst)
    }

    /// Holds everything back, with connections left open, until [`Link::mend`].
    pub fn hang(&self) {
        self.state.hung.store(true, SeqCst);
    }

    /// Ends a hang, and calls off a fault that has not happened.
    pub fn mend(&self) {
        self.state.hung.store(false, SeqCst);
        self.state.traffic.lock().planned = None;
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.mend();
        let _ = rustix::net::shutdown(&self.listener, rustix::net::Shutdown::Both);
    }
}

fn relay(state: &Arc<State>, direction: Direction, from: Arc<TcpStream>, to: Arc<TcpStream>) {
    let state = state.clone();
    thread::spawn(move || {
        let _ = to.set_nodelay(true);
        let pass = |chunk: &[u8]| state.pass(direction, chunk, &to);
        let _ = if state.one_way_delay.is_zero() {
            each_chunk(&from, pass)
        } else {
            each_chunk_later(&from, state.one_way_delay, pass)
        };
        let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
    });
}

fn each_chunk(mut from: &TcpStream, pass: impl Fn(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match from.read(&mut buffer)? {
            0 => return Ok(()),
            length => pass(&buffer[..length])?,
        }
    }
}

/// Reading goes on while chunks wait their turn, so the delay does not limit throughput.
fn each_chunk_later(
    from: &Arc<TcpStream>,
    delay: Duration,
    pass: impl Fn(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let (queue, waiting) = mpsc::sync_channel(256);
    let from = from.clone();
    thread::spawn(move || {
        each_chunk(&from, |chunk| {
            queue.send((Instant::now() + delay, chunk.to_vec())).map_err(io::Error::other)
        })
    });
    waiting.into_iter().try_for_each(|(due, chunk)| {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        pass(&chunk)
    })
}

impl State {
    fn pass(&self, direction: Direction, chunk: &[u8], mut to: &TcpStream) -> io::Result<()> {
        while self.hung.load(SeqCst) {
            thread::sleep(Duration::from_millis(20));
        }
        let Some((fault, at)) = self.traffic.lock().count(direction, chunk.len() as u64) else {
            return to.write_all(chunk);
        };
        let (before, after) = chunk.split_at(at as usize);
        to.write_all(before)?;
        if fault == Fault::Cut {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        self.hung.store(true, SeqCst);
        self.pass(direction, after, to)
    }
}

impl Traffic {
    /// Gives the fault that falls among these bytes, and where.
    fn count(&mut self, direction: Direction, bytes: u64) -> Option<(Fault, u64)> {
        self.carried[direction as usize] += bytes;
        if self.last.replace(direction) == Some(Direction::ToHost) {
            self.round_trips += u64::from(direction == Direction::FromHost);
        }
        let (_, _, left) = self.planned.as_mut().filter(|(_, way, _)| *way == direction)?;
        if let Some(rest) = left.checked_sub(bytes) {
            *left = rest;
            return None;
        }
        self.planned.take().map(|(fault, _, at)| (fault, at))
    }
}
