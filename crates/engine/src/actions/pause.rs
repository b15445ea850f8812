//! `pause`.

use std::time::Duration;

use understudy_modules::Args;
use understudy_trace::{Event, Phase};
use understudy_value::{Map, Marks, Value, float_repr, map};

use crate::task::{Stop, Trial, Tried};

const CLOCK: &str = "%Y-%m-%d %H:%M:%S%.6f";

pub(super) fn run(args: &Args, trial: &Trial<'_>) -> Tried<Map> {
    let (run, task) = (trial.on.run, trial.on.task);
    let controller = run.controller();
    let whole = |key| {
        let number =
            |value: &Value| value.as_float().or_else(|| value.as_str()?.trim().parse().ok());
        let refuse = |value: &Value| {
            Stop::new(
                Phase::Arguments,
                value.span,
                format!("`{key}` is {value:?}, but must be a number"),
            )
        };
        args.get(key)
            .map(|value| number(value).map(|number| number as u32).ok_or_else(|| refuse(value)))
            .transpose()
    };
    let seconds = whole("seconds")?
        .map(u64::from)
        .or(whole("minutes")?.map(|minutes| u64::from(minutes) * 60));
    let hidden = if args.is("echo") { "" } else { " (output is hidden)" };
    let heading = format!("[{}]", task.written_title());

    let start = controller.now();
    let mut typed = Some(String::new());
    if let Some(seconds) = seconds.map(|seconds| seconds.max(1)) {
        (run.emit)(Event::Notice(format!("Pausing for {seconds} seconds{hidden}")));
        args.text("prompt")
            .into_iter()
            .for_each(|prompt| (run.emit)(Event::Notice(format!("{heading}\n{prompt}{hidden}:"))));
        controller.sleep(Duration::from_secs(seconds));
    } else {
        let prompt = args.text("prompt").unwrap_or("Press enter to continue, Ctrl+C to interrupt");
        typed = controller.prompt(&format!("{heading}\n{prompt}{hidden}:\n"), args.is("echo"));
    }
    let stop = controller.now();

    let elapsed = (stop - start).as_seconds_f64();
    let (amount, unit) =
        if args.has("seconds") { (elapsed, "seconds") } else { (elapsed / 60.0, "minutes") };
    let summary = format!("Paused for {} {unit}", float_repr((amount * 100.0).round() / 100.0));
    let secrecy = if args.is("echo") { Marks::empty() } else { Marks::SECRET };
    let mut result = map! {
        "rc" => 0,
        "stderr" => "",
        "stdout" => &summary,
        "start" => start.format(CLOCK).to_string(),
        "stop" => stop.format(CLOCK).to_string(),
        "delta" => elapsed as i64,
        "echo" => args.is("echo"),
        "user_input" => Value::from(typed.as_deref().unwrap_or_default()).marked(secrecy),
        "stdout_lines" => vec![summary.as_str()],
        "stderr_lines" => Vec::<Value>::new(),
    };
    if typed.is_none() {
        let warning = "Not waiting for response to prompt as stdin is not interactive";
        run.warn(task.span, warning);
        result.set("warnings", vec![warning]);
    }
    Ok(result)
}
