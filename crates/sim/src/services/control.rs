//! Starting, stopping and enabling services.

use std::sync::Arc;

use understudy_system::ServiceAction;

use super::unit_file::{LOCAL, UnitFile, full_name};
use super::{Activity, Service};
use crate::Host;
use crate::catalogue::texts;
use crate::files::{Caller, Node};

/// An exit status of `systemctl`, and what it says.
type Allowed = Result<(), (i32, String)>;

impl Host {
    pub(crate) fn control(&mut self, name: &str, action: ServiceAction) -> Allowed {
        use ServiceAction::*;
        let (id, verb) = (full_name(name), action.verb());
        let refused = |status, why: &str| Err((status, format!("Failed to {verb} {id}: {why}")));
        let mask = format!("{LOCAL}/{id}");
        match (action, UnitFile::find(self, name)) {
            (DaemonReload | DaemonReexec, _) => {}
            (Mask, Some(file)) if file.path == mask && !file.masked => {
                return refused(1, &format!("File {mask} already exists."));
            }
            (Mask, _) => self.files.put(&mask, Node::link("/dev/null")),
            (Unmask, Some(file)) if file.masked => self.files.put_absent(&mask),
            (Unmask, _) => {}
            (Enable | Disable, None) => {
                return Err((1, format!("Failed to {verb} unit: Unit file {id} does not exist.")));
            }
            (Stop, None) => return refused(5, &format!("Unit {id} not loaded.")),
            (_, None) => return refused(5, &format!("Unit {id} not found.")),
            (Stop, Some(file)) => self.service_mut(&file.id).activity = Activity::Stopped,
            (Disable, Some(file)) => {
                file.links(self).iter().for_each(|link| self.files.put_absent(link))
            }
            (_, Some(file)) if file.masked => return refused(1, &format!("Unit {id} is masked.")),
            (Enable, Some(file)) => {
                for link in file.links(self) {
                    if self.files.get_unfollowed(&link).is_none() {
                        self.files.put(&link, Node::link(&file.path));
                    }
                }
            }
            (Start, Some(file)) if self.activity(&file.id).is_active() => {}
            (Reload, Some(file)) if file.values("ExecReload").next().is_none() => {
                return refused(3, &format!("Job type reload is not applicable for unit {id}."));
            }
            (Reload, Some(file)) if !self.activity(&file.id).is_active() => {
                return Err((1, format!("{id} is not active, cannot reload.")));
            }
            (Start | Restart | Reload, Some(file)) => return self.launch_service(&file),
        }
        Ok(())
    }

    fn launch_service(&mut self, file: &UnitFile) -> Allowed {
        let id = &file.id;
        let ports = self.configured_ports(id);
        let taken = ports
            .iter()
            .flatten()
            .any(|port| self.listener(*port).is_some_and(|other| other != id));
        let program =
            file.values("ExecStart").last().and_then(|line| line.split_whitespace().next());
        let cannot_run = program.is_some_and(|path| self.surely_lacks(path))
            || self.lacks_input(id)
            || self.services.get(id).is_some_and(|it| it.fails);
        let kind = file.values("Type").last().unwrap_or("simple");
        let remains =
            file.values("RemainAfterExit").any(|flag| matches!(flag, "yes" | "true" | "on" | "1"));
        let service = self.service_mut(id);
        service.open_ports = ports;
        service.activity = match kind {
            _ if taken || cannot_run => Activity::Failed,
            "oneshot" if remains => Activity::Exited,
            "oneshot" => Activity::Stopped,
            _ => Activity::Running,
        };
        // systemd does not wait to see whether a simple service can run.
        if taken || cannot_run && kind != "simple" {
            let advice =
                format!("See \"systemctl status {id}\" and \"journalctl -xeu {id}\" for details.");
            return Err((
                1,
                format!(
                    "Job for {id} failed because the control process exited with error code.\n{advice}"
                ),
            ));
        }
        Ok(())
    }

    /// Some services end at once unless one of certain files is there.
    fn lacks_input(&self, id: &str) -> bool {
        let offer = self.os.catalogue.service(id.trim_end_matches(".service"));
        let paths: Vec<&str> = offer.iter().flat_map(|offer| texts(offer.data, "wants")).collect();
        !paths.is_empty() && paths.iter().all(|path| self.files.get(path).is_none())
    }

    /// The system's own folders hold programs that the simulator has never heard of.
    fn surely_lacks(&self, program: &str) -> bool {
        ["/opt/", "/srv/", "/home/", "/usr/local/"].iter().any(|folder| program.starts_with(folder))
            && !program.contains(['%', '$'])
            && matches!(self.files.find(&Caller::ROOT, program, true), Ok(None))
    }

    pub(crate) fn service_mut(&mut self, id: &str) -> &mut Service {
        Arc::make_mut(&mut self.services).entry(id.to_owned()).or_default()
    }

    /// As after a restart of the host: what is enabled runs, and nothing else.
    pub(crate) fn restart_services(&mut self) {
        Arc::make_mut(&mut self.services)
            .values_mut()
            .for_each(|it| it.activity = Activity::Stopped);
        let mut units = self.units();
        units.retain(|(name, enablement)| {
            *enablement == "enabled"
                || self
                    .os
                    .catalogue
                    .service(name.trim_end_matches(".service"))
                    .is_some_and(|it| it.is("static"))
        });
        for (name, _) in &units {
            self.control(name, ServiceAction::Start).ok();
        }
    }
}
