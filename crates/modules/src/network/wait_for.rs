//! `wait_for`

use std::net::Ipv4Addr;
use std::time::Duration;

use understudy_system::Error;
use understudy_text::Regex;

use super::patience::{Patience, seconds};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "wait_for",
    summary: "Wait for a port, a file or some text in either; or just wait",
    check_mode: Support::None,
    writes: false,
    parameters: &[
        text("host", "The host whose port to try").default("127.0.0.1"),
        int("port", "A TCP port"),
        path("path", "A file"),
        text("state", "What to wait for; `drained` is a port with no connections left")
            .choices(&["absent", "drained", "present", "started", "stopped"])
            .default("started"),
        text("search_regex", "What the file must hold, or the port must say"),
        int("timeout", "Seconds before giving up").default("300"),
        int("delay", "Seconds before the first look").default("0"),
        int("sleep", "Seconds between looks").default("1"),
        int("connect_timeout", "Seconds allowed for one connection").default("5"),
        text("msg", "The message on giving up"),
        list("exclude_hosts", "IPv4 addresses whose connections do not count for `drained`"),
        list("active_connection_states", "The TCP states that count for `drained`")
            .default("ESTABLISHED,FIN_WAIT1,FIN_WAIT2,SYN_RECV,SYN_SENT,TIME_WAIT"),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

/// In the kernel's order, from 1.
const TCP_STATES: [&str; 6] =
    ["ESTABLISHED", "SYN_SENT", "SYN_RECV", "FIN_WAIT1", "FIN_WAIT2", "TIME_WAIT"];

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (path, state) = (args.filled("path"), args.str("state"));
    let port = args.int("port").filter(|port| *port != 0).map(u16::try_from).transpose();
    let port = port.map_err(|_| Failure::new("port must be 0-65535"))?;
    match (port, path, state) {
        (Some(_), Some(_), _) => {
            return fail!("port and path parameter can not both be passed to wait_for");
        }
        (_, Some(_), "stopped" | "drained") => {
            return fail!(
                "state={state} should only be used for checking a port in the wait_for module"
            );
        }
        _ if args.has("exclude_hosts") && state != "drained" => {
            return fail!("exclude_hosts should only be with state=drained");
        }
        _ => {}
    }
    let regex = args
        .filled("search_regex")
        .map(|pattern| Regex::with_flags(pattern, understudy_text::regex::Flags::MULTILINE));
    let regex = regex
        .transpose()
        .map_err(|error| Failure::new(format!("Invalid regular expression: {error}")))?;
    let system = host.system();
    let limit = seconds(args, "timeout").min(host.request.timeout.unwrap_or(Duration::MAX));
    let patience = Patience::new(system.now(), limit, seconds(args, "sleep"));
    system.sleep(seconds(args, "delay"));
    let mut result =
        map! { "match_groups" => Vec::<Value>::new(), "match_groupdict" => Map::new() };
    if port.is_none() && path.is_none() {
        system.sleep(limit);
    } else {
        while !is_so(args, host, port, regex.as_ref(), &mut result)? {
            let Some(pause) = patience.pause(system.now()) else {
                let message = args.filled("msg").map_or_else(|| complaint(args), Into::into);
                return Err(Failure::new(message).with("elapsed", patience.elapsed(system.now())));
            };
            system.sleep(pause);
        }
    }
    result.extend(map! {
        "state" => state,
        "port" => args.int("port"),
        "path" => args.text("path"),
        "search_regex" => args.text("search_regex"),
        "elapsed" => patience.elapsed(system.now()),
    });
    Ok(result)
}

fn is_so(
    args: &Args,
    host: &Host,
    port: Option<u16>,
    regex: Option<&Regex>,
    result: &mut Map,
) -> Outcome<bool> {
    let (system, path, state) = (host.system(), args.str("path"), args.str("state"));
    let regex = regex.filter(|_| matches!(state, "started" | "present"));
    let seen = match port {
        Some(port) if state == "drained" => return is_drained(args, host, port),
        Some(port) => system.connect(
            args.str("host"),
            port,
            seconds(args, "connect_timeout"),
            regex.is_some(),
        )?,
        None if system.metadata(path, true)?.is_none() => None,
        None if regex.is_none() => Some(Vec::new()),
        None => match system.read(path) {
            Err(Error::Os { .. }) => None,
            content => Some(content?),
        },
    };
    let (Some(regex), Some(seen)) = (regex, &seen) else {
        return Ok(seen.is_some() == matches!(state, "started" | "present"));
    };
    let text = String::from_utf8_lossy(seen);
    let found = regex.search(&text).map_err(|error| Failure::new(error.to_string()))?;
    if let Some(found) = found.as_ref().filter(|_| port.is_none()) {
        result.set("match_groups", found.groups().collect::<Value>());
        result.set(
            "match_groupdict",
            regex.group_names().map(|(name, number)| (name, found.group(number))).collect::<Map>(),
        );
    }
    Ok(found.is_some())
}

fn is_drained(args: &Args, host: &Host, port: u16) -> Outcome<bool> {
    let mut table = host.system().read("/proc/net/tcp")?;
    table.extend(host.system().read("/proc/net/tcp6").unwrap_or_default());
    let in_hex = |name: &str| {
        name.parse::<Ipv4Addr>().ok().map(|ip| format!("{:08X}:", u32::from_le_bytes(ip.octets())))
    };
    let excluded: Vec<String> =
        args.texts("exclude_hosts").into_iter().filter_map(in_hex).collect();
    let own =
        in_hex(args.str("host")).filter(|_| args.str("host") != "0.0.0.0").unwrap_or(":".into());
    let counted = args.texts("active_connection_states");
    let is_active = |line: &str| {
        let [_, local, remote, state, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return false;
        };
        let state = usize::from_str_radix(state, 16)
            .ok()
            .and_then(|number| TCP_STATES.get(number.checked_sub(1)?));
        local.ends_with(&format!("{own}{port:04X}"))
            && state.is_some_and(|state| counted.contains(state))
            && !excluded.iter().any(|ip| remote.contains(ip))
    };
    Ok(!String::from_utf8_lossy(&table).lines().any(is_active))
}

fn complaint(args: &Args) -> String {
    let address = || format!("{}:{}", args.str("host"), args.int("port").unwrap_or_default());
    let place = args.filled("path").map_or_else(address, Into::into);
    let what = match (args.str("state"), args.filled("search_regex"), args.has("path")) {
        ("drained", ..) => format!("{place} to drain"),
        ("stopped" | "absent", _, false) => format!("{place} to stop."),
        ("absent", _, true) => format!("{place} to be absent."),
        (_, Some(pattern), _) => format!("search string {pattern} in {place}"),
        (_, None, true) => format!("file {place}"),
        (_, None, false) => place,
    };
    format!("Timeout when waiting for {what}")
}
