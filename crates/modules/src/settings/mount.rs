//! `mount`

use understudy_system::Output;
use understudy_text::path;

use super::joined;
use crate::files::{Wanted, Writer, make_dirs, real_path};
use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "mount",
    collection: "ansible.posix",
    summary: "Keep a file system in fstab, and mount or unmount it",
    parameters: &[
        path("path", "The mount point").required().aliases(&["name"]),
        text("state", "What to do in fstab and with the mount").required().choices(&[
            "absent",
            "absent_from_fstab",
            "mounted",
            "present",
            "unmounted",
            "remounted",
            "ephemeral",
        ]),
        path("src", "The device, or whatever is mounted"),
        text("fstype", "The kind of file system"),
        text("opts", "Mount options"),
        flag("opts_no_log", "Hide the options in the result").default("false"),
        text("dump", "The fifth field of fstab").default("0"),
        text("passno", "The order in which it is checked at boot").default("0"),
        flag("boot", "Mount it at boot").default("true"),
        text("fstab", "The file, in place of /etc/fstab"),
        flag("backup", "Keep a dated copy of the old fstab").default("false"),
    ],
    rules: &[
        Rule::RequiredIf("state", "mounted", &["src", "fstype"]),
        Rule::RequiredIf("state", "present", &["src", "fstype"]),
        Rule::RequiredIf("state", "ephemeral", &["src", "fstype"]),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

struct Mount<'a> {
    args: &'a Args,
    point: &'a str,
    fstab: &'a str,
    options: String,
    backup: Option<String>,
}

fn run(args: &Args, host: &mut Host) -> Outcome {
    let mut options = args.filled("opts").unwrap_or("defaults").to_owned();
    let is_manual = options.split(',').any(|option| option == "noauto");
    if !args.is("boot") && !is_manual && args.str("state") != "ephemeral" {
        options += ",noauto";
    }
    let fstab = args.filled("fstab").unwrap_or("/etc/fstab");
    let mut mount = Mount { args, point: args.str("path"), fstab, options, backup: None };
    match args.str("state") {
        "present" => drop(mount.edit_fstab(host, true)?),
        "absent_from_fstab" => drop(mount.edit_fstab(host, false)?),
        "absent" => mount.remove(host)?,
        "unmounted" => mount.unmount(host)?,
        "remounted" => mount.remount(host)?,
        _ => mount.mount(host)?,
    }
    let hidden = args.is("opts_no_log").then_some("VALUE_SPECIFIED_IN_NO_LOG_PARAMETER");
    let mut result = map! {
        "name" => mount.point, "opts" => hidden.unwrap_or(&mount.options), "fstab" => fstab,
        "dump" => args.str("dump"), "passno" => args.str("passno"),
        "boot" => if args.is("boot") && !is_manual { "yes" } else { "no" },
        "backup_file" => mount.backup.unwrap_or_default(),
    };
    result.extend(
        ["src", "fstype"].iter().filter_map(|name| Some(((*name).into(), args.get(name)?.clone()))),
    );
    Ok(result)
}

impl Mount<'_> {
    /// Gives the old text if it was changed.
    fn edit_fstab(&mut self, host: &mut Host, is_wanted: bool) -> Outcome<Option<String>> {
        let args = self.args;
        let fields = [
            args.str("src"),
            self.point,
            args.str("fstype"),
            &self.options,
            args.str("dump"),
            args.str("passno"),
        ];
        let wanted = fields.map(escaped);
        let before = host.text_or_empty(self.fstab)?;
        let (mut lines, mut is_found, mut differs) = (Vec::new(), false, false);
        for line in before.lines() {
            let fields: Vec<_> =
                line.split('#').next().unwrap_or_default().split_whitespace().collect();
            // Swap has no mount point, so its device tells one line from another.
            let is_ours = (4..=6).contains(&fields.len())
                && fields[1] == wanted[1]
                && (fields[0] == wanted[0]
                    || !(args.has("src") && fields[1] == "none" && fields[2] == "swap"));
            is_found |= is_ours;
            if !is_ours || is_wanted && fields == wanted {
                lines.push(line.to_owned());
            } else {
                differs = true;
                lines.extend(is_wanted.then(|| wanted.join(" ")));
            }
        }
        if is_wanted && !is_found {
            lines.push(wanted.join(" "));
        } else if !differs {
            return Ok(None);
        }
        make_dirs(host, path::dirname(self.fstab), &Wanted::default())?;
        let writer = Writer { backup: args.is("backup"), ..Writer::default() };
        self.backup = super::write(host, &writer, self.fstab, &joined(lines))?.backup;
        Ok(Some(before))
    }

    fn mount(&mut self, host: &mut Host) -> Outcome<()> {
        let is_ephemeral = self.args.str("state") == "ephemeral";
        let is_new = !host.exists(self.point)?;
        make_dirs(host, self.point, &Wanted::default())?;
        let old = if is_ephemeral { None } else { self.edit_fstab(host, true)? };
        let output = match self.mounted_source(host)? {
            Some(source)
                if is_ephemeral && source != escaped(self.args.str("src")) && !self.is_bind() =>
            {
                return fail!(
                    "Ephemeral mount point is already mounted with a different source \
                              than the specified one. Failing in order to prevent an unwanted \
                              unmount or override operation."
                );
            }
            Some(_) if old.is_none() && !is_ephemeral => return Ok(()),
            Some(_) => self.mount_again(host)?,
            None => self.run_mount(host, None)?,
        };
        if output.rc == 0 {
            return Ok(());
        }
        // An entry that cannot be mounted would stop the next boot.
        if let Some(old) = old {
            super::write(host, &Writer::default(), self.fstab, &old)?;
        }
        if is_new && host.system().list(self.point)?.is_empty() {
            host.apply(|system| system.remove(self.point))?;
        }
        fail!("Error mounting {}: {}", self.point, self.complaint(&output))
    }

    fn remount(&self, host: &mut Host) -> Outcome<()> {
        match self.mount_again(host)? {
            output if output.rc == 0 => Ok(()),
            output => fail!("Error remounting {}: {}", self.point, self.complaint(&output)),
        }
    }

    fn mount_again(&self, host: &mut Host) -> Outcome<Output> {
        let has_own_options = self.args.str("state") != "mounted" && self.options != "defaults";
        let options = if has_own_options {
            format!("remount,{}", self.options)
        } else {
            "remount".to_owned()
        };
        let output = self.run_mount(host, Some(&options))?;
        if output.rc == 0 || has_own_options {
            return Ok(output);
        }
        match host.tell(&host.tool(["umount", self.point]))? {
            output if output.rc == 0 => self.run_mount(host, None),
            output => Ok(output),
        }
    }

    fn run_mount(&self, host: &mut Host, remount: Option<&str>) -> Outcome<Output> {
        let mut argv = vec!["mount"];
        argv.extend(remount.into_iter().flat_map(|options| ["-o", options]));
        if self.args.str("state") == "ephemeral" && remount.is_none() {
            argv.extend(["-t", self.args.str("fstype"), "-o", &self.options, self.args.str("src")]);
        } else if self.fstab != "/etc/fstab" {
            argv.extend(["-T", self.fstab]);
        }
        argv.push(self.point);
        host.tell(&host.tool(argv))
    }

    fn unmount(&self, host: &mut Host) -> Outcome<()> {
        if self.mounted_source(host)?.is_none() {
            return Ok(());
        }
        match host.tell(&host.tool(["umount", self.point]))? {
            output if output.rc == 0 => Ok(()),
            output => fail!("Error unmounting {}: {}", self.point, self.complaint(&output)),
        }
    }

    fn remove(&mut self, host: &mut Host) -> Outcome<()> {
        if self.edit_fstab(host, false)?.is_none() || host.is_check() {
            return Ok(());
        }
        self.unmount(host)?;
        if !host.is_dir(self.point)? {
            return Ok(());
        }
        if !host.system().list(self.point)?.is_empty() {
            return fail!("Error rmdir {0}: [Errno 39] Directory not empty: '{0}'", self.point);
        }
        Ok(host.apply(|system| system.remove(self.point)).map(drop)?)
    }

    /// What is mounted there, as the kernel spells it.
    fn mounted_source(&self, host: &Host) -> Outcome<Option<String>> {
        let Some(table) = host.text("/proc/mounts")? else {
            return Err(Failure::unsupported(
                "Understudy can mount only where there is a /proc/mounts",
            ));
        };
        let point = escaped(&real_path(host, self.point)?);
        let rows = table.lines().filter_map(|line| line.split_once(' '));
        let mut ours = rows.filter(|(_, rest)| rest.split(' ').next() == Some(&point));
        Ok(ours.next_back().map(|(source, _)| source.to_owned()))
    }

    fn is_bind(&self) -> bool {
        self.options.split(',').any(|option| matches!(option, "bind" | "rbind"))
    }

    fn complaint(&self, output: &Output) -> String {
        let text = format!("{}{}", output.out(), output.err());
        if self.args.is("opts_no_log") { text.replace(&self.options, "********") } else { text }
    }
}

fn escaped(field: &str) -> String {
    field.replace('\\', r"\134").replace(' ', r"\040").replace('\t', r"\011").replace('\n', r"\012")
}
