//! The simulated host against the real thing.
#![allow(clippy::disallowed_methods, clippy::print_stderr)]

mod agreement;
mod robustness;
mod scripts;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use understudy_sim::{Session, presets};

fn main() -> Result<ExitCode, std::io::Error> {
    let lab = understudy_lab::available();
    if let Err(cause) = &lab {
        assert!(std::env::var_os("CI").is_none(), "CI must run all tests, but {cause}");
        eprintln!("The test on a disposable host is not run: {cause}");
    }
    let mut trials = scripts::trials()?;
    trials.extend([
        Trial::test("random_file_calls_agree", agreement::file_calls),
        Trial::test("random_commands_and_accounts_agree", agreement::commands)
            .with_ignored_flag(lab.is_err()),
        Trial::test("endless_work_is_stopped", robustness::endless_work),
        Trial::test("an_empty_here_tag_is_a_syntax_error", robustness::empty_here_tags),
        Trial::test("what_is_not_simulated_says_so", robustness::not_simulated),
    ]);
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

/// A fresh Debian.
fn session(user: &str) -> Result<Session, Failed> {
    static DEBIAN: std::sync::LazyLock<Option<understudy_sim::Host>> =
        std::sync::LazyLock::new(|| presets::fresh("debian-12"));
    let host = DEBIAN.clone().ok_or("there is no Debian preset")?;
    let identity = host.identity_of(user).ok_or("there is no such user")?;
    Ok(Session::new(host, identity))
}

/// `SEED=7` tries other sequences.
fn chance(round: u64) -> fastrand::Rng {
    let seed = std::env::var("SEED").ok().and_then(|seed| seed.parse::<u64>().ok());
    fastrand::Rng::with_seed(seed.unwrap_or(0) << 32 | round)
}
