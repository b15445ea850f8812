//! What the command line asks for.

/// The release of ansible-core whose behaviour we match.
pub const ANSIBLE_VERSION: &str = "2.21.3";

/// Flags that only override a setting, such as `-u` and `--forks`, go to the project's settings.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub playbooks: Vec<String>,
    pub inventories: Vec<String>,
    pub extra_vars: Vec<String>,
    pub limit: Option<String>,
    /// Each may hold several, joined by commas.
    pub tags: Vec<String>,
    pub skip_tags: Vec<String>,
    pub check: bool,
    pub diff: bool,
    pub verbosity: u8,
    pub start_at_task: Option<String>,
    /// Ask before each task.
    pub step: bool,
    /// Open the task debugger where the playbook asks for it.
    pub debugs: bool,
    pub login_password: Option<String>,
    pub become_password: Option<String>,
    /// Record why each thing happened, and keep what `Finished` needs to answer questions.
    pub explain: bool,
    /// For one task, whatever its `retries` says.
    pub most_retries: Option<u64>,
}
