//! `wait_for_connection` and `reboot`, which run on the controller while the host is away.

use std::time::Duration;

use understudy_text::shell;

use super::patience::{Patience, seconds};
use crate::framework::*;
use crate::{Reply, Request, Verdict};

pub(super) static WAIT: Module = Module {
    name: "wait_for_connection",
    summary: "Wait until the host can be reached",
    check_mode: Support::None,
    writes: false,
    parameters: &[
        int("timeout", "Seconds before giving up").default("600"),
        int("delay", "Seconds before the first try").default("0"),
        int("sleep", "Seconds between tries").default("1"),
        int("connect_timeout", "Accepted: each try has the connection's own timeout").default("5"),
    ],
    drive: Some(wait),
    ..Module::DEFAULT
};

pub(super) static REBOOT: Module = Module {
    name: "reboot",
    summary: "Restart the host, and wait until it is back",
    parameters: &[
        text("msg", "What users who are logged in are told").default("Reboot initiated by Ansible"),
        int("pre_reboot_delay", "Seconds before it goes down, rounded down to minutes")
            .default("0"),
        int("post_reboot_delay", "Seconds before the first look").default("0"),
        int("reboot_timeout", "Seconds for it to come back, and as many for the test to pass")
            .default("600"),
        text("test_command", "What must succeed once it is back").default("whoami"),
        text("boot_time_command", "What prints something new after each start")
            .default("cat /proc/sys/kernel/random/boot_id"),
        text("reboot_command", "What to run in place of `shutdown -r`"),
        list("search_paths", "Where to look for that command")
            .default("/sbin,/bin,/usr/sbin,/usr/bin,/usr/local/sbin"),
        int("connect_timeout", "Accepted: each try has the connection's own timeout"),
    ],
    drive: Some(reboot),
    ..Module::DEFAULT
};

fn wait(args: &Args, link: &Link) -> Outcome {
    if link.request.check {
        return Ok(map! { "skipped" => true });
    }
    let controller = link.task.controller();
    let start = controller.now();
    let elapsed = || (controller.now() - start).num_seconds();
    controller.sleep(seconds(args, "delay"));
    let ping = Request { module: "ping".into(), ..Request::default() };
    until(link, seconds(args, "timeout"), seconds(args, "sleep"), &ping, |reply| {
        reply.result.contains_key("ping")
    })?
    .map_err(|why| {
        Failure::new(format!("timed out waiting for ping module test: {why}"))
            .with("elapsed", elapsed())
    })?;
    Ok(map! { "elapsed" => elapsed() })
}

fn reboot(args: &Args, link: &Link) -> Outcome {
    let outcome = |rebooted: bool, elapsed: i64| map! { "changed" => rebooted, "rebooted" => rebooted, "elapsed" => elapsed };
    if link.is_local() {
        return Err(Failure::new(
            "Running reboot with local connection would reboot the control node.",
        )
        .with_all(outcome(false, 0)));
    }
    if link.request.check {
        return Ok(outcome(true, 0));
    }
    let boot_time = in_shell(args.str("boot_time_command"));
    let before = link.send(boot_time.clone());
    if !passed(&before) {
        return Err(before.into());
    }
    let controller = link.task.controller();
    let start = controller.now();
    let going = link.send(in_shell(&shutdown_command(args)));
    // Losing the connection is as good as an answer.
    if matches!(going.verdict, Verdict::Unsupported { .. }) {
        return Err(going.into());
    } else if going.result.get("rc").and_then(Value::as_int).is_some_and(|rc| rc > 0) {
        let [out, err] = ["stdout", "stderr"].map(|key| going.result.text(key).unwrap_or_default());
        return Err(Failure::new(format!("Reboot command failed. Error was: '{out}, {err}'"))
            .with_all(outcome(false, 0)));
    }
    controller.sleep(seconds(args, "post_reboot_delay"));
    let (limit, pause) = (seconds(args, "reboot_timeout"), Duration::from_secs(1));
    let elapsed = || (controller.now() - start).num_seconds();
    let late = |what| {
        Failure::new(format!("Timed out waiting for {what} (timeout={})", limit.as_secs()))
            .with("rebooted", true)
            .with("elapsed", elapsed())
    };
    let is_new =
        |reply: &Reply| passed(reply) && reply.result.get("stdout") != before.result.get("stdout");
    until(link, limit, pause, &boot_time, is_new)?.map_err(|_| late("last boot time check"))?;
    until(link, limit, pause, &in_shell(args.str("test_command")), passed)?
        .map_err(|_| late("post-reboot test command"))?;
    Ok(outcome(true, elapsed()))
}

fn shutdown_command(args: &Args) -> String {
    let minutes = seconds(args, "pre_reboot_delay").as_secs() / 60;
    let usual = format!(
        "if command -v shutdown >/dev/null; then shutdown -r {minutes} {}; else reboot; fi",
        shell::quote(args.str("msg"))
    );
    let command = args.filled("reboot_command").unwrap_or(&usual);
    format!("PATH={}:$PATH; {command}", shell::quote(&args.texts("search_paths").join(":")))
}

fn in_shell(command: &str) -> Request {
    Request { module: "shell".into(), args: map! { "cmd" => command }, ..Request::default() }
}

fn passed(reply: &Reply) -> bool {
    reply.result.get("rc").and_then(Value::as_int) == Some(0)
}

/// Sends the request on new connections until the reply will do. The inner error is the last message.
fn until(
    link: &Link,
    limit: Duration,
    pause: Duration,
    request: &Request,
    will_do: impl Fn(&Reply) -> bool,
) -> Outcome<Result<(), String>> {
    let controller = link.task.controller();
    let patience = Patience::new(controller.now(), limit, pause);
    loop {
        link.reset();
        let reply = link.send(request.clone());
        match patience.pause(controller.now()).filter(|_| !controller.is_interrupted()) {
            _ if will_do(&reply) => return Ok(Ok(())),
            _ if matches!(reply.verdict, Verdict::Unsupported { .. }) => return Err(reply.into()),
            Some(pause) => controller.sleep(pause),
            None => return Ok(Err(reply.result.text("msg").unwrap_or_default().into())),
        }
    }
}
