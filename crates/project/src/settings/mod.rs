//! Settings from `ansible.cfg` and the environment.

mod kinds;
mod source;
mod table;
mod unhonoured;

use understudy_controller::Controller;
use understudy_value::{Problem, Value};

pub use self::kinds::{Gathering, GroupNames, HashBehaviour, Reaction, ResultFormat};
use self::source::Source;
pub use self::table::Settings;

/// What is known of a setting, by its name in `ansible-config`.
#[derive(Clone, Debug)]
pub enum Setting {
    Value(Value),
    /// Ansible has it, but it has no effect here.
    Ignored,
    Unknown,
}

impl Settings {
    /// Reads the environment and the first `ansible.cfg` that Ansible would find.
    pub fn load(controller: &dyn Controller) -> Result<Self, Problem> {
        let source = Source::find(controller)?;
        let settings = Self::read(&source)?;
        let refused = unhonoured::refused(&source);
        Ok(Self { file: source.file, warnings: source.warnings, refused, ..settings })
    }

    /// The settings that would change a run's results and that we do not honour.
    /// Whatever runs tasks must stop on them.
    pub fn refusals(&self, real_hosts: bool) -> Vec<Problem> {
        let applies = |refusal: &&unhonoured::Refusal| real_hosts || !refusal.only_on_real_hosts;
        self.refused.iter().filter(applies).map(|refusal| refusal.problem.clone()).collect()
    }

    /// A setting as it was loaded: the command line does not show here, nor in Ansible.
    pub fn by_name(&self, name: &str) -> Setting {
        match self.values.get(name) {
            Some(value) => Setting::Value(value.clone()),
            None if name == "CONFIG_FILE" => Setting::Value(self.file.as_ref().into()),
            None if unhonoured::is_known(name) => Setting::Ignored,
            None => Setting::Unknown,
        }
    }
}
