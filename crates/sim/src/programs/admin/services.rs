//! `systemctl`, `service`, OpenRC's programs and `ss`.

use understudy_system::{Init, Result, ServiceAction, ServiceStatus, Services, Unit};

use super::words;
use crate::programs::Table;
use crate::services::full_name;
use crate::{Options, Process};

pub(super) const PROGRAMS: Table = &[
    ("rc-service", service),
    ("rc-update", rc_update),
    ("service", service),
    ("ss", ss),
    ("systemctl", systemctl),
];

fn action_named(verb: &str) -> Option<ServiceAction> {
    use ServiceAction::*;
    [Start, Stop, Restart, Reload, Enable, Disable, Mask, Unmask, DaemonReload, DaemonReexec]
        .into_iter()
        .find(|it| it.verb() == verb)
}

fn unit(name: &str) -> Unit {
    Unit { name: name.into(), ..Unit::default() }
}

fn systemctl(p: &mut Process) -> Result<i32> {
    let options = p.options("q|quiet now no-pager no-block no-legend plain l|full f|force system value p|property= t|type= a|all")?;
    let operands = words(&options.operands);
    match operands[..] {
        [verb @ ("daemon-reload" | "daemon-reexec")] => on_unit(p, &options, verb, ""),
        ["reboot"] => super::host::restart(p),
        ["is-system-running"] => {
            let failed =
                p.session.host().services.values().any(|it| it.activity.words().0 == "failed");
            p.println(if failed { "degraded" } else { "running" });
            Ok(failed.into())
        }
        [verb, ref names @ ..]
            if !names.is_empty() && !names.iter().any(|name| name.contains(['*', '?', '['])) =>
        {
            let statuses = names
                .iter()
                .map(|name| on_unit(p, &options, verb, name))
                .collect::<Result<Vec<_>>>()?;
            // A question is answered yes if it is for any unit; a job must succeed for all.
            Ok(if verb.starts_with("is-") {
                statuses.into_iter().min()
            } else {
                statuses.into_iter().max()
            }
            .unwrap_or_default())
        }
        _ => p.beyond(),
    }
}

fn on_unit(p: &mut Process, options: &Options, verb: &str, name: &str) -> Result<i32> {
    if let Some(action) = action_named(verb) {
        let then = match action {
            ServiceAction::Enable => Some(ServiceAction::Start),
            ServiceAction::Disable | ServiceAction::Mask => Some(ServiceAction::Stop),
            _ => None,
        };
        return match (act(p, name, action)?, then.filter(|_| options.has("now"))) {
            (0, Some(then)) => act(p, name, then),
            (status, _) => Ok(status),
        };
    }
    let status = p.session.service(&unit(name))?;
    let state = property(&status, "ActiveState");
    let (answer, code) = match verb {
        "is-active" => (state, if status.running { 0 } else { 3 }),
        "is-failed" => (state, (state != "failed").into()),
        "is-enabled" if !status.exists => {
            p.eprintln(format!(
                "Failed to get unit file state for {}: No such file or directory",
                full_name(name)
            ));
            return Ok(1);
        }
        "is-enabled" => (
            status.enablement.as_str(),
            matches!(status.enablement.as_str(), "disabled" | "masked").into(),
        ),
        "try-restart" | "condrestart" if status.exists && !status.running => return Ok(0),
        "try-restart" | "condrestart" | "reload-or-restart" => {
            return act(p, name, ServiceAction::Restart);
        }
        "status" => return print_status(p, name, &status),
        "show" if options.has("p") => return show(p, options, &status),
        _ => return p.beyond(),
    };
    if !options.has("q") {
        p.println(answer);
    }
    Ok(code)
}

fn act(p: &mut Process, name: &str, action: ServiceAction) -> Result<i32> {
    let output = p.session.control_service(&unit(name), action)?;
    p.relay(output)
}

fn property<'a>(status: &'a ServiceStatus, name: &str) -> &'a str {
    status.properties.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
}

fn show(p: &mut Process, options: &Options, status: &ServiceStatus) -> Result<i32> {
    for name in options.values("p").flat_map(|names| names.split(',')) {
        let Some((_, value)) = status.properties.iter().find(|(known, _)| known == name) else {
            return p.beyond();
        };
        p.println(if options.has("value") { value.clone() } else { format!("{name}={value}") });
    }
    Ok(0)
}

fn print_status(p: &mut Process, name: &str, status: &ServiceStatus) -> Result<i32> {
    if !status.exists {
        p.eprintln(format!("Unit {} could not be found.", full_name(name)));
        return Ok(4);
    }
    let [id, about, load, path, active, sub] =
        ["Id", "Description", "LoadState", "FragmentPath", "ActiveState", "SubState"]
            .map(|it| property(status, it));
    let dot = if status.running { '●' } else { '○' };
    p.println(format!(
        "{dot} {id} - {about}\n     Loaded: {load} ({path}; {})\n     Active: {active} ({sub})",
        status.enablement
    ));
    Ok(if status.running { 0 } else { 3 })
}

fn service(p: &mut Process) -> Result<i32> {
    match words(p.args)[..] {
        [name, "status"] if p.session.init_system()? == Init::OpenRc => {
            let running = p.session.service(&unit(name))?.running;
            p.println(if running { " * status: started" } else { " * status: stopped" });
            Ok(if running { 0 } else { 3 })
        }
        [name, verb @ ("start" | "stop" | "restart" | "reload" | "status")] => {
            on_unit(p, &Options::default(), verb, name)
        }
        _ => p.beyond(),
    }
}

fn rc_update(p: &mut Process) -> Result<i32> {
    match words(p.args)[..] {
        ["add", name] | ["add", name, "default"] => act(p, name, ServiceAction::Enable),
        ["del" | "delete", name] | ["del" | "delete", name, "default"] => {
            act(p, name, ServiceAction::Disable)
        }
        _ => p.beyond(),
    }
}

/// Only the TCP ports that are listened on, by number.
fn ss(p: &mut Process) -> Result<i32> {
    let options = p.options("t|tcp l|listening n|numeric H|no-header")?;
    let host = p.session.host().clone();
    let ports: Option<Vec<&Vec<u16>>> = host.running().map(|(_, ports)| ports).collect();
    let is_covered = ["t", "l", "n"].iter().all(|it| options.has(it))
        && options.operands.is_empty()
        && host.opaque_package().is_none();
    let Some(ports) = ports.filter(|_| is_covered) else { return p.beyond() };
    if !options.has("H") {
        p.println("State  Recv-Q Send-Q Local Address:Port Peer Address:Port");
    }
    ports.into_iter().flatten().for_each(|port| {
        p.println(format!("LISTEN 0      128          0.0.0.0:{port:<5}     0.0.0.0:*"))
    });
    Ok(0)
}
