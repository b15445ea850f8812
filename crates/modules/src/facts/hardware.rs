//! Processors, memory, disks and what the host runs on.

use itertools::Itertools;
use understudy_system::{Disk, Mount, Survey};

use super::basics::setting;
use crate::framework::*;

const CONTAINERS: [&str; 6] = ["docker", "podman", "lxc", "systemd-nspawn", "container", "oci"];

pub(super) fn gather(survey: &Survey, _: &Host) -> Map {
    let firmware = |file| survey.file(&format!("/sys/class/dmi/id/{file}")).unwrap_or("NA");
    let uptime =
        survey.file("/proc/uptime").and_then(|text| text.split('.').next()?.parse::<i64>().ok());
    let mut facts = map! {
        "mounts" => survey.mounts.iter().filter_map(mount).collect::<Value>(),
        "devices" => survey.disks.iter().map(|it| (&it.name, disk(it))).collect::<Map>(),
        "uptime_seconds" => uptime,
        "system_vendor" => firmware("sys_vendor"),
    };
    for name in [
        "bios_vendor",
        "bios_version",
        "product_name",
        "product_serial",
        "product_uuid",
        "product_version",
    ] {
        facts.set(name, firmware(name));
    }
    facts.extend((!survey.has("/sbin/vgs")).then(|| ("lvm".into(), "N/A".into())));
    facts.extend(processors(survey).into_iter().chain(memory(survey)));
    facts
}

fn processors(survey: &Survey) -> Map {
    let Some(text) = survey.file("/proc/cpuinfo") else { return Map::new() };
    let pairs = text
        .lines()
        .filter_map(|line| line.split_once(':'))
        .map(|(key, value)| (key.trim(), value.trim()));
    let values = |name| pairs.clone().filter(move |(key, _)| *key == name).map(|(_, value)| value);
    let number =
        |name| values(name).next().and_then(|it| it.parse::<usize>().ok()).unwrap_or(1).max(1);
    let vcpus = values("processor").count();
    let sockets = values("physical id").unique().count();
    let described =
        pairs.clone().filter(|(key, _)| matches!(*key, "processor" | "vendor_id" | "model name"));
    map! {
        "processor" => described.map(|(_, value)| value).collect::<Value>(),
        "processor_count" => if sockets == 0 { vcpus } else { sockets },
        "processor_cores" => number("cpu cores"),
        "processor_threads_per_core" => (number("siblings") / number("cpu cores")).max(1),
        "processor_vcpus" => vcpus,
        "processor_nproc" => vcpus,
    }
}

fn memory(survey: &Survey) -> Map {
    let megabytes = |name| {
        Some(setting(survey, "/proc/meminfo", name)?.split(' ').next()?.parse::<i64>().ok()? / 1024)
    };
    let Some(total) = megabytes("MemTotal") else { return Map::new() };
    let [free, buffers, cached, swap, swap_free, swap_cached] =
        ["MemFree", "Buffers", "Cached", "SwapTotal", "SwapFree", "SwapCached"]
            .map(|name| megabytes(name).unwrap_or_default());
    let reclaimable = free + buffers + cached;
    map! {
        "memtotal_mb" => total,
        "memfree_mb" => free,
        "swaptotal_mb" => swap,
        "swapfree_mb" => swap_free,
        "memory_mb" => map! {
            "real" => map! { "total" => total, "used" => total - free, "free" => free },
            "nocache" => map! { "free" => reclaimable, "used" => total - reclaimable },
            "swap" => map! { "total" => swap, "free" => swap_free, "used" => swap - swap_free, "cached" => swap_cached },
        },
    }
}

/// Only what is mounted from a device or a server counts.
fn mount(mount: &Mount) -> Option<Map> {
    if !mount.device.starts_with(['/', '\\']) && !mount.device.contains(":/")
        || mount.kind == "none"
    {
        return None;
    }
    let mut facts = map! { "mount" => &mount.path, "device" => &mount.device, "fstype" => &mount.kind, "options" => &mount.options };
    if let Some((total, available)) = mount.space {
        facts.extend(map! { "size_total" => total, "size_available" => available });
    }
    Some(facts)
}

fn disk(disk: &Disk) -> Map {
    let sized = |sectors: u64| {
        let units = ["Bytes", "KB", "MB", "GB", "TB", "PB"].into_iter().enumerate();
        let sizes =
            units.map(|(power, unit)| (sectors as f64 * 512.0 / 1024_f64.powi(power as i32), unit));
        let (size, unit) = sizes.rev().find(|(size, _)| *size >= 1.0).unwrap_or((0.0, "Bytes"));
        map! { "sectors" => sectors, "size" => format!("{size:.2} {unit}") }
    };
    let mut facts = sized(disk.sectors);
    facts.extend(map! {
        "rotational" => u8::from(disk.rotational).to_string(),
        "removable" => u8::from(disk.removable).to_string(),
        "partitions" => disk.partitions.iter().map(|(name, sectors)| (name, sized(*sectors))).collect::<Map>(),
    });
    facts
}

pub(super) fn virtualization(survey: &Survey, _: &Host) -> Map {
    let kind = survey.guest_of.as_deref();
    let container = kind.filter(|kind| CONTAINERS.contains(kind)).and(Some("container"));
    map! {
        "virtualization_type" => kind.unwrap_or("NA"),
        "virtualization_role" => kind.map_or("NA", |_| "guest"),
        "virtualization_tech_guest" => kind.into_iter().chain(container).unique().collect::<Value>(),
        "virtualization_tech_host" => Vec::<Value>::new(),
    }
}

pub(super) fn load(survey: &Survey, _: &Host) -> Map {
    let numbers = survey
        .file("/proc/loadavg")
        .unwrap_or_default()
        .split(' ')
        .map_while(|it| it.parse::<f64>().ok());
    map! { "loadavg" => ["1m", "5m", "15m"].into_iter().zip(numbers).collect::<Map>() }
}
