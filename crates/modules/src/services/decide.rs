//! The one decision behind `service` and `systemd`: what is wanted, against what is there.

use understudy_system::{ServiceAction, ServiceStatus, Unit};

use crate::framework::*;

pub(super) const WANTED: &[Parameter] = &[
    text("state", "Whether it should run; `restarted` and `reloaded` always act").choices(&[
        "reloaded",
        "restarted",
        "started",
        "stopped",
    ]),
    flag("enabled", "Whether it should start at boot"),
];

/// Applies `enabled`, then `state`.
pub(super) fn converge(
    args: &Args,
    host: &mut Host,
    unit: &Unit,
    status: &ServiceStatus,
) -> Outcome {
    let mut result = Map::new();
    if !status.exists && (args.has("enabled") || args.has("state")) {
        return fail!("Could not find the requested service {}: host", unit.name);
    }
    if let Some(wanted) = args.flag("enabled") {
        // A unit that cannot be enabled counts as enabled, and one that is so only for now does not.
        if wanted
            != matches!(
                status.enablement.as_str(),
                "enabled" | "alias" | "static" | "generated" | "transient"
            )
        {
            act(host, unit, if wanted { ServiceAction::Enable } else { ServiceAction::Disable })?;
        }
        result.set("enabled", wanted);
    }
    let Some(state) = args.text("state") else { return Ok(result) };
    match (state, status.running) {
        ("started", true) | ("stopped", false) => {}
        ("stopped", true) => act(host, unit, ServiceAction::Stop)?,
        (_, false) => act(host, unit, ServiceAction::Start)?,
        ("reloaded", true) => act(host, unit, ServiceAction::Reload)?,
        (_, true) => match args.int("sleep") {
            Some(seconds) => {
                act(host, unit, ServiceAction::Stop)?;
                host.system().sleep(std::time::Duration::from_secs(if host.is_check() {
                    0
                } else {
                    seconds.unsigned_abs()
                }));
                act(host, unit, ServiceAction::Start)?;
            }
            None => act(host, unit, ServiceAction::Restart)?,
        },
    }
    result.set("state", if state == "stopped" { state } else { "started" });
    Ok(result)
}

pub(super) fn act(host: &mut Host, unit: &Unit, action: ServiceAction) -> Outcome<()> {
    match host.apply(|system| system.control_service(unit, action))? {
        Some(output) if output.rc != 0 => fail!(
            "Unable to {} service {}: {}{}",
            action.verb(),
            unit.name,
            output.out(),
            output.err()
        ),
        _ => Ok(()),
    }
}
