//! What the user has asked to see.

/// The default callback's options, under Ansible's names for them.
#[derive(Clone, Debug)]
pub struct Settings {
    pub verbosity: u8,
    pub check: bool,
    /// The `ansible.cfg` in use, which `-v` names.
    pub file: Option<String>,
    /// The terminal's width. Banners are never narrower than 80.
    pub columns: usize,
    pub result_format: ResultFormat,
    pub result_indentation: usize,
    /// `None` leaves it to the verbosity and the format.
    pub pretty_results: Option<bool>,
    pub diff_context: usize,
    pub check_mode_markers: bool,
    pub display_ok_hosts: bool,
    pub display_skipped_hosts: bool,
    pub display_included_hosts: bool,
    pub display_failed_stderr: bool,
    pub show_custom_stats: bool,
    pub show_task_path_on_failure: bool,
    pub deprecation_warnings: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultFormat {
    Json,
    Yaml,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            verbosity: 0,
            check: false,
            file: None,
            columns: 80,
            result_format: ResultFormat::Json,
            result_indentation: 4,
            pretty_results: None,
            diff_context: 3,
            check_mode_markers: false,
            display_ok_hosts: true,
            display_skipped_hosts: true,
            display_included_hosts: true,
            display_failed_stderr: false,
            show_custom_stats: false,
            show_task_path_on_failure: false,
            deprecation_warnings: true,
        }
    }
}
