//! `community.general.timezone`

use understudy_system::{FileKind, Init};

use crate::files::Writer;
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "timezone",
    collection: "community.general",
    summary: "Set the host's time zone",
    diff_mode: Support::Full,
    parameters: &[
        text("name", "The zone, such as Europe/Paris"),
        text("hwclock", "Whether the hardware clock keeps local time")
            .aliases(&["rtc"])
            .choices(&["local", "UTC"])
            .unimplemented(),
    ],
    rules: &[Rule::OneOf(&["hwclock", "name"])],
    run: Some(run),
    ..Module::DEFAULT
};

const LINK: &str = "/etc/localtime";

fn run(args: &Args, host: &mut Host) -> Outcome {
    let name = args.str("name");
    let zone = format!("/usr/share/zoneinfo/{name}");
    if name.contains("..") || host.target(&zone)?.is_none_or(|it| it.kind != FileKind::File) {
        return fail!("Error message:\ngiven timezone \"{name}\" is not available");
    }
    let target = host.entry(LINK)?.and_then(|link| link.link_target).unwrap_or_default();
    let before = target.split_once("zoneinfo/").map_or("n/a", |(_, name)| name);
    host.set_diff(
        map! { "before" => map! { "name" => before }, "after" => map! { "name" => name } },
    );
    if before == name {
        return Ok(Map::new());
    }
    if host.system().init_system()? == Init::Systemd {
        host.insist(host.tool(["timedatectl", "set-timezone", name]))?;
    } else {
        let draft = format!("{LINK}.understudy");
        host.apply(|system| {
            system.symlink(&zone, &draft).and_then(|()| system.rename(&draft, LINK))
        })?;
        if host.exists("/etc/timezone")? {
            Writer::default().ensure(host, "/etc/timezone", format!("{name}\n").as_bytes())?;
        }
    }
    Ok(Map::new())
}
