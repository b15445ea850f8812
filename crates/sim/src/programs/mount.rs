//! `mount` and `umount`. They keep `/proc/mounts`; the files under a mount point stay as they are.

use understudy_system::{Machine, Result};
use understudy_text::path;

use super::Table;
use crate::files::Node;
use crate::{Process, not_simulated, quoted};

pub(super) const PROGRAMS: Table = &[("mount", mount), ("umount", umount)];

const TABLE: &str = "/proc/mounts";
const NEED_NO_DEVICE: [&str; 6] = ["tmpfs", "ramfs", "proc", "sysfs", "devpts", "bpf"];

/// Source, mount point, kind and options, spelled as in fstab.
type Row = [String; 4];

fn mount(p: &mut Process) -> Result<i32> {
    let options = p.options("t|types= o|options= T|fstab= B|bind l")?;
    let mut mounted = rows(p, TABLE)?;
    let Some(point) = options.operands.last().map(|point| spelled(p, point)) else {
        for [source, point, kind, options] in mounted {
            p.println(format!("{source} on {point} type {kind} ({options})"));
        }
        return Ok(0);
    };
    if p.session.identity().uid != 0 {
        return p.fail(32, format!("{point}: must be superuser to use mount."));
    }
    let fstab = options.value("T").unwrap_or("/etc/fstab");
    let listed = rows(p, fstab)?.into_iter().find(|row| spelled(p, &row[1]) == point);
    let asked = options.value("o").unwrap_or("defaults");
    if let Some(more) = asked.strip_prefix("remount") {
        let Some(row) = mounted.iter_mut().rfind(|row| row[1] == point) else {
            return p.fail(32, format!("{point}: mount point not mounted or bad option."));
        };
        row[3] =
            in_effect(&(listed.map_or_else(|| row[3].clone(), |[.., options]| options) + more));
        return save(p, &mounted);
    }
    let [source, _, kind, asked] = match (&options.operands[..], listed) {
        ([source, _], _) => {
            [source, "", options.value("t").unwrap_or("ext4"), asked].map(str::to_owned)
        }
        (_, Some(row)) => row,
        _ => return p.fail(1, format!("{point}: can't find in {fstab}.")),
    };
    if p.session.metadata(&point.replace(r"\040", " "), true)?.is_none() {
        return p.fail(32, format!("{point}: mount point does not exist."));
    }
    if !NEED_NO_DEVICE.contains(&&*kind) && p.session.metadata(&source, true)?.is_none() {
        let remedy =
            source.starts_with('/').then(|| format!("files:\n  {}: {{}}", quoted(&source)));
        return Err(not_simulated(
            format!("whether {source} can be mounted"),
            remedy.unwrap_or_default(),
        ));
    }
    mounted.push([source, point, kind, in_effect(&asked)]);
    save(p, &mounted)
}

fn umount(p: &mut Process) -> Result<i32> {
    let mut mounted = rows(p, TABLE)?;
    for operand in p.options("f|force l|lazy")?.operands {
        let point = spelled(p, &operand);
        match mounted.iter().rposition(|row| row[1] == point || row[0] == operand) {
            _ if p.session.identity().uid != 0 => {
                return p.fail(32, format!("{operand}: must be superuser to unmount."));
            }
            Some(index) => drop(mounted.remove(index)),
            None => return p.fail(32, format!("{operand}: not mounted.")),
        }
    }
    save(p, &mounted)
}

fn spelled(p: &Process, point: &str) -> String {
    path::absolute(&p.session.identity().current_dir, point).replace(' ', r"\040")
}

fn in_effect(asked: &str) -> String {
    let is_for_kernel =
        |option: &&str| !["defaults", "noauto", "nofail", "rw", "ro"].contains(option);
    let access = if asked.split(',').any(|option| option == "ro") { "ro" } else { "rw" };
    [access].into_iter().chain(asked.split(',').filter(is_for_kernel)).collect::<Vec<_>>().join(",")
}

fn rows(p: &Process, path: &str) -> Result<Vec<Row>> {
    let text = String::from_utf8_lossy(&p.session.read(path)?).into_owned();
    let row = |line: &str| {
        line.split_whitespace().take(4).map(str::to_owned).collect::<Vec<_>>().try_into().ok()
    };
    Ok(text.lines().filter(|line| !line.trim_start().starts_with('#')).filter_map(row).collect())
}

fn save(p: &mut Process, rows: &[Row]) -> Result<i32> {
    let text: String = rows.iter().map(|row| row.join(" ") + " 0 0\n").collect();
    p.session.host_mut().files.put(TABLE, Node::file(text).mode(0o444));
    Ok(0)
}
