//! `service_facts`

use understudy_system::{Init, ServiceSummary};

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "service_facts",
    summary: "List the services in `ansible_facts.services`",
    writes: false,
    run: Some(run),
    ..Module::DEFAULT
};

fn run(_: &Args, host: &mut Host) -> Outcome {
    let services: Map = host.system().services()?.into_iter().map(describe).collect();
    if services.is_empty() {
        return Ok(
            map! { "skipped" => true, "msg" => "Failed to find any services. This can be due to privileges or some other configuration issue." },
        );
    }
    Ok(map! { "ansible_facts" => map! { "services" => services } })
}

fn describe(ServiceSummary { init, name, state, status }: ServiceSummary) -> (String, Map) {
    let source = match init {
        Init::Systemd => "systemd",
        Init::OpenRc => "openrc",
        Init::SysV => "sysv",
    };
    let mut facts = map! { "name" => &name, "state" => state, "source" => source };
    facts.extend(status.map(|status| ("status".into(), status.into())));
    (name, facts)
}
