//! `understudy coverage`

use understudy_insight::Coverage;
use understudy_report::{Style, Text};
use understudy_scenario::Flags;

use super::simulate::{record, simulator, without_listings};
use crate::console::Console;
use crate::failure::Exit;
use crate::view;

#[derive(clap::Args)]
#[command(mut_args = without_listings)]
pub(crate) struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Exit with 1 if check mode covers less than this share of what the real run runs
    #[arg(long, value_name = "PERCENT", value_parser = percent, help_heading = "Reporting")]
    fail_under: Option<f64>,
    /// Print data in place of text
    #[arg(long, help_heading = "Reporting")]
    json: bool,
}

pub(crate) fn main(arguments: Arguments, console: &Console) -> Exit {
    let simulator = simulator(arguments.flags)?;
    let check = record(&simulator.with_check(true), console)?;
    let real = record(&simulator.with_check(false), console)?;
    let coverage = Coverage::compare(&check.run, &real.run);
    if arguments.json {
        console.json(&coverage)
    } else {
        console.out(view::coverage::report(&coverage))
    }
    let Some(least) = arguments.fail_under.filter(|least| !coverage.reaches(*least)) else {
        return Ok(0);
    };
    let mut text = Text::default();
    let verdict = match coverage.complete {
        true => format!("Coverage is under {least}%."),
        false => "Coverage cannot be judged until the real run is simulated to its end.".to_owned(),
    };
    text.line(Style::Error, verdict);
    console.err(text);
    Ok(1)
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("give a number from 0 to 100")
}
