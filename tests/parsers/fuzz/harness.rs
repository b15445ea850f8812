//! Feeds mutants to parsers, and reports each panic or hang with its input.
//!
//! `FUZZ_SECONDS` is the CPU time for each parser, `FUZZ_PARSER` picks one by name, and `FUZZ_SEED`
//! picks the mutants.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Once;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use fastrand::Rng;
use rustix::time::{ClockId, clock_gettime};

use super::mutation::mutant;

/// Without `FUZZ_SECONDS` the rounds are counted, so that every machine tries the same input.
const ROUNDS: usize = 500;
const SLOWDOWN: u32 = if cfg!(debug_assertions) { 20 } else { 1 };
/// In CPU time.
const SLOW: Duration = Duration::from_secs(2 * SLOWDOWN as u64);
const HUNG: Duration = Duration::from_secs(60 * SLOWDOWN as u64);
const STACK: usize = (4 << 20) * SLOWDOWN as usize;
/// Accepted mutants are mutated in their turn, up to this many at a time.
const KEPT: usize = 2_000;
const LONGEST_KEPT: usize = 4_000;

thread_local! {
    /// While a mutant is being tried: where it panicked, and what it said.
    static PANIC: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// Tells whether the input was accepted.
type Read = dyn Fn(&[u8]) -> bool + Send;

pub(super) struct Parser {
    name: &'static str,
    samples: Vec<Vec<u8>>,
    read: Box<Read>,
}

impl Parser {
    pub(super) fn of_bytes(
        name: &'static str,
        samples: impl IntoIterator<Item = impl AsRef<[u8]>>,
        read: impl Fn(&[u8]) -> bool + Send + 'static,
    ) -> Self {
        let samples = samples.into_iter().map(|it| it.as_ref().to_vec()).collect();
        Self { name, samples, read: Box::new(read) }
    }

    pub(super) fn of_text(
        name: &'static str,
        samples: impl IntoIterator<Item = impl AsRef<[u8]>>,
        read: impl Fn(&str) -> bool + Send + 'static,
    ) -> Self {
        Self::of_bytes(name, samples, move |bytes| read(&String::from_utf8_lossy(bytes)))
    }

    /// Holds the input being tried, since a stack overflow leaves no chance to print it.
    fn latest(&self, seed: u64) -> PathBuf {
        folder().join(format!("{}-{seed}", self.name))
    }
}

pub(super) fn fuzz(parsers: impl IntoIterator<Item = Parser>) {
    let setting = |name: &str| env::var(name).ok().map(|it| it.parse::<u64>().unwrap());
    let time = setting("FUZZ_SECONDS").map(Duration::from_secs);
    let is_wanted = |it: &Parser| env::var("FUZZ_PARSER").ok().is_none_or(|name| name == it.name);
    let seed = setting("FUZZ_SEED").unwrap_or(1);
    catch_panics();
    fs::create_dir_all(folder()).unwrap();
    let faults: Vec<_> =
        parsers.into_iter().filter(is_wanted).flat_map(|it| watch(it, time, seed)).collect();
    assert!(faults.is_empty(), "with FUZZ_SEED={seed}:\n{}", faults.join("\n"));
}

fn watch(parser: Parser, time: Option<Duration>, seed: u64) -> Vec<String> {
    let (name, latest) = (parser.name, parser.latest(seed));
    let (pulse, pulses) = mpsc::sync_channel(1);
    let worker = thread::Builder::new().name(latest.display().to_string()).stack_size(STACK);
    let worker = worker.spawn(move || try_all(&parser, time, seed, &|| _ = pulse.try_send(())));
    loop {
        thread::sleep(Duration::from_millis(100));
        match pulses.recv_timeout(HUNG) {
            Ok(()) => {}
            Err(RecvTimeoutError::Disconnected) => return worker.unwrap().join().unwrap(),
            Err(RecvTimeoutError::Timeout) => panic!("{name} hangs on {}", latest.display()),
        }
    }
}

/// One fault for each place that panicked, and each slow input.
fn try_all(parser: &Parser, time: Option<Duration>, seed: u64, pulse: &dyn Fn()) -> Vec<String> {
    let (mut rng, latest) = (Rng::with_seed(seed), File::create(parser.latest(seed)).unwrap());
    let (mut pool, mut faults) = (parser.samples.clone(), BTreeMap::new());
    let (mut rounds, mut accepted) = (0, 0);
    while time.map_or(rounds < ROUNDS, |time| cpu_time() < time) {
        let input = mutant(if rng.bool() { &pool } else { &parser.samples }, &mut rng);
        latest.write_all_at(&input, 0).and_then(|()| latest.set_len(input.len() as u64)).unwrap();
        rounds += 1;
        match try_one(parser, &input) {
            Ok(false) => {}
            Ok(true) => {
                accepted += 1;
                if input.len() <= LONGEST_KEPT {
                    pool.push(input);
                }
                if pool.len() > KEPT {
                    pool.swap_remove(rng.usize(..KEPT));
                }
            }
            Err((place, message)) => {
                let (_, shortest) = faults.entry(place).or_insert((message, input.clone()));
                if input.len() < shortest.len() {
                    *shortest = input;
                }
            }
        }
        pulse();
    }
    let (name, seconds) = (parser.name, cpu_time().as_secs());
    println!("{name}: {seconds} s, {rounds} rounds, {accepted} accepted, {} faults", faults.len());
    assert!(accepted > 0, "{name} accepted nothing, so its samples test little");
    let reports = faults.into_iter().enumerate().map(|(index, (place, (message, input)))| {
        let file = folder().join(format!("{name}-{seed}-{index}"));
        fs::write(&file, &input).unwrap();
        let start = input.escape_ascii().to_string();
        format!("{place}: {message:.300}\n    on {}: {start:.300}", file.display())
    });
    reports.collect()
}

fn try_one(parser: &Parser, input: &[u8]) -> Result<bool, (String, String)> {
    let started = cpu_time();
    PANIC.set(Some(Default::default()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| (parser.read)(input)));
    let (panic, taken) = (PANIC.take().unwrap_or_default(), cpu_time() - started);
    match outcome {
        Ok(_) if taken > SLOW => Err((format!("{taken:.3?}"), "too slow".to_owned())),
        outcome => outcome.map_err(|_| panic),
    }
}

fn catch_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            PANIC.with_borrow_mut(|caught| match (caught, panic.location()) {
                (Some(caught), Some(place)) => {
                    *caught = (place.to_string(), panic.payload_as_str().unwrap_or("").to_owned());
                }
                _ => usual(panic),
            });
        }));
    });
}

/// Of this thread.
fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap()
}

fn folder() -> PathBuf {
    env::temp_dir().join("understudy-fuzz")
}
