//! `group`

use understudy_system::AccountChange;

use super::{change, id};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "group",
    summary: "Add, change or remove a group",
    parameters: &[
        text("name", "The group").required(),
        text("state", "Whether it should exist").choices(&["absent", "present"]).default("present"),
        int("gid", "Its number"),
        flag("system", "Give a new group a number from the system's range").default("false"),
        flag("non_unique", "Allow a number that another group has").default("false"),
        flag("force", "Remove it even if it is a user's primary group").default("false"),
        flag("local", "Use libuser's programs").default("false").unimplemented(),
        int("gid_min", "The lowest number to choose").unimplemented(),
        int("gid_max", "The highest number to choose").unimplemented(),
    ],
    rules: &[Rule::RequiredIf("non_unique", "True", &["gid"])],
    run: Some(run),
    ..Module::DEFAULT
};

fn run(args: &Args, host: &mut Host) -> Outcome {
    let (name, state) = (args.str("name"), args.str("state"));
    let (gid, system, non_unique) = (id(args, "gid")?, args.is("system"), args.is("non_unique"));
    let find =
        |host: &Host| host.system().group(name).map(|found| found.filter(|it| it.name == name));
    let old = find(host)?;
    let needed = match (&old, state) {
        (None, "present") => Some(AccountChange::AddGroup { gid, system, non_unique }),
        (Some(old), "present") => gid
            .filter(|gid| *gid != old.gid)
            .map(|gid| AccountChange::ChangeGroup { gid, non_unique }),
        (Some(_), _) => Some(AccountChange::RemoveGroup { force: args.is("force") }),
        (None, _) => None,
    };
    if let Some(needed) = &needed {
        change(host, name, needed)?;
    }
    if host.is_check() && old.is_some() != (state == "present") {
        return Ok(Map::new());
    }
    let mut result = map! { "name" => name, "state" => state };
    if let Some(group) = if host.changed { find(host)? } else { old } {
        result.extend(map! { "system" => system, "gid" => group.gid });
    }
    Ok(result)
}
