//! The settings that we honour.

use understudy_value::{Map, Problem};

use super::kinds::{self, Gathering, GroupNames, HashBehaviour, Reaction, ResultFormat};
use super::source::Source;
use super::unhonoured::Refusal;

/// A row is `field: type = reader(name, places, default)`; [`Source::get`] explains the places.
/// A field with no default is an `Option`.
macro_rules! settings {
    ($($(#[$doc:meta])* $field:ident: $kind:ty = $read:ident($name:literal, $places:literal $(, $default:literal)?);)*) => {
        /// Paths are absolute.
        #[derive(Clone, Debug)]
        pub struct Settings {
            $($(#[$doc])* pub $field: $kind,)*
            /// The `ansible.cfg` that was read.
            pub file: Option<String>,
            pub(crate) warnings: Vec<Problem>,
            pub(super) refused: Vec<Refusal>,
            pub(super) values: Map,
        }

        impl Settings {
            pub(super) fn read(source: &Source<'_>) -> Result<Self, Problem> {
                let mut values = Map::new();
                $(
                    let $field: $kind = settings!(@read source, $read, $places $(, $default)?);
                    values.set($name, $field.clone());
                )*
                Ok(Self { $($field,)* file: None, warnings: Vec::new(), refused: Vec::new(), values })
            }
        }
    };
    (@read $source:ident, $read:ident, $places:literal) => {
        $source.get($places).as_ref().map(kinds::$read).transpose()?
    };
    (@read $source:ident, $read:ident, $places:literal, $default:literal) => {
        kinds::$read(&$source.get($places).unwrap_or_else(|| $source.default($default)))?
    };
}

settings! {
    // Where things are
    home: String = path("ANSIBLE_HOME", "HOME home", "~/.ansible");
    inventory: Vec<String> = comma_paths("DEFAULT_HOST_LIST", "INVENTORY inventory", "/etc/ansible/hosts");
    roles_path: Vec<String> = colon_paths("DEFAULT_ROLES_PATH", "ROLES_PATH roles_path", "{home}/roles:/usr/share/ansible/roles:/etc/ansible/roles");
    collections_path: Vec<String> = colon_paths("COLLECTIONS_PATHS", "COLLECTIONS_PATH collections_path", "{home}/collections:/usr/share/ansible/collections");
    library: Vec<String> = colon_paths("DEFAULT_MODULE_PATH", "LIBRARY library", "{home}/plugins/modules:/usr/share/ansible/plugins/modules");
    module_utils: Vec<String> = colon_paths("DEFAULT_MODULE_UTILS_PATH", "MODULE_UTILS module_utils", "{home}/plugins/module_utils:/usr/share/ansible/plugins/module_utils");
    interpreter_python: String = text("INTERPRETER_PYTHON", "PYTHON_INTERPRETER interpreter_python", "auto");
    action_plugins: Vec<String> = colon_paths("DEFAULT_ACTION_PLUGIN_PATH", "ACTION_PLUGINS action_plugins", "{home}/plugins/action:/usr/share/ansible/plugins/action");
    lookup_plugins: Vec<String> = colon_paths("DEFAULT_LOOKUP_PLUGIN_PATH", "LOOKUP_PLUGINS lookup_plugins", "{home}/plugins/lookup:/usr/share/ansible/plugins/lookup");
    yaml_extensions: Vec<String> = list("YAML_FILENAME_EXTENSIONS", "YAML_FILENAME_EXT yaml_valid_extensions", ".yml,.yaml,.json");

    // Plays and variables
    /// Ansible's default is 5.
    forks: Option<usize> = number("DEFAULT_FORKS", "FORKS forks");
    strategy: String = text("DEFAULT_STRATEGY", "STRATEGY strategy", "linear");
    gathering: Gathering = gathering("DEFAULT_GATHERING", "GATHERING gathering", "implicit");
    hash_behaviour: HashBehaviour = hash_behaviour("DEFAULT_HASH_BEHAVIOUR", "HASH_BEHAVIOUR hash_behaviour", "replace");
    inject_facts_as_vars: bool = flag("INJECT_FACTS_AS_VARS", "INJECT_FACT_VARS inject_facts_as_vars", "yes");
    force_handlers: bool = flag("DEFAULT_FORCE_HANDLERS", "FORCE_HANDLERS force_handlers", "no");
    any_errors_fatal: bool = flag("ANY_ERRORS_FATAL", "ANY_ERRORS_FATAL any_errors_fatal", "no");
    error_on_missing_handler: bool = flag("ERROR_ON_MISSING_HANDLER", "ERROR_ON_MISSING_HANDLER error_on_missing_handler", "yes");
    enable_task_debugger: bool = flag("ENABLE_TASK_DEBUGGER", "ENABLE_TASK_DEBUGGER enable_task_debugger", "no");
    private_role_vars: bool = flag("DEFAULT_PRIVATE_ROLE_VARS", "PRIVATE_ROLE_VARS private_role_vars", "no");
    allow_broken_conditionals: bool = flag("ALLOW_BROKEN_CONDITIONALS", "ALLOW_BROKEN_CONDITIONALS allow_broken_conditionals", "no");
    duplicate_dict_key: Reaction = reaction("DUPLICATE_YAML_DICT_KEY", "DUPLICATE_YAML_DICT_KEY duplicate_dict_key", "warn");
    /// Only `do` and `loopcontrols` have an effect. Another's tags are syntax errors.
    jinja_extensions: Vec<String> = list("DEFAULT_JINJA2_EXTENSIONS", "JINJA2_EXTENSIONS jinja2_extensions", "");
    ansible_managed: String = text("DEFAULT_MANAGED_STR", "ansible_managed", "Ansible managed");
    run_tags: Vec<String> = list("TAGS_RUN", "RUN_TAGS tags.run", "");
    skip_tags: Vec<String> = list("TAGS_SKIP", "SKIP_TAGS tags.skip", "");
    no_log: bool = flag("DEFAULT_NO_LOG", "NO_LOG no_log", "no");
    /// Seconds; 0 is no limit.
    task_timeout: u64 = number("TASK_TIMEOUT", "TASK_TIMEOUT task_timeout", "0");
    poll_interval: u64 = number("DEFAULT_POLL_INTERVAL", "POLL_INTERVAL poll_interval", "15");

    // Inventories
    inventory_plugins: Vec<String> = list("INVENTORY_ENABLED", "INVENTORY_ENABLED inventory.enable_plugins", "host_list,script,auto,yaml,ini,toml");
    inventory_ignore_extensions: Vec<String> = list("INVENTORY_IGNORE_EXTS", "INVENTORY_IGNORE inventory_ignore_extensions inventory.ignore_extensions", ".pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.orig,.cfg,.retry");
    inventory_ignore_patterns: Vec<String> = list("INVENTORY_IGNORE_PATTERNS", "INVENTORY_IGNORE_REGEX inventory_ignore_patterns inventory.ignore_patterns", "");
    any_unparsed_is_failed: bool = flag("INVENTORY_ANY_UNPARSED_IS_FAILED", "INVENTORY_ANY_UNPARSED_IS_FAILED inventory.any_unparsed_is_failed", "no");
    unparsed_is_failed: bool = flag("INVENTORY_UNPARSED_IS_FAILED", "INVENTORY_UNPARSED_FAILED inventory.unparsed_is_failed", "no");
    inventory_unparsed_warning: bool = flag("INVENTORY_UNPARSED_WARNING", "INVENTORY_UNPARSED_WARNING inventory.inventory_unparsed_warning", "yes");
    localhost_warning: bool = flag("LOCALHOST_WARNING", "LOCALHOST_WARNING localhost_warning", "yes");
    host_pattern_mismatch: Reaction = reaction("HOST_PATTERN_MISMATCH", "HOST_PATTERN_MISMATCH inventory.host_pattern_mismatch", "warning");
    force_valid_group_names: GroupNames = group_names("TRANSFORM_INVALID_GROUP_CHARS", "TRANSFORM_INVALID_GROUP_CHARS force_valid_group_names", "never");

    // Vault
    /// Each is `ID@SOURCE` or `SOURCE`: a file, a script or `prompt`.
    vault_identity_list: Vec<String> = list("DEFAULT_VAULT_IDENTITY_LIST", "VAULT_IDENTITY_LIST vault_identity_list", "");
    vault_password_file: Option<String> = path("DEFAULT_VAULT_PASSWORD_FILE", "VAULT_PASSWORD_FILE vault_password_file");
    vault_identity: String = text("DEFAULT_VAULT_IDENTITY", "VAULT_IDENTITY vault_identity", "default");
    vault_id_match: bool = flag("DEFAULT_VAULT_ID_MATCH", "VAULT_ID_MATCH vault_id_match", "no");
    ask_vault_pass: bool = flag("DEFAULT_ASK_VAULT_PASS", "ASK_VAULT_PASS ask_vault_pass", "no");

    // Connections
    connection: String = text("DEFAULT_TRANSPORT", "TRANSPORT transport", "ssh");
    remote_user: Option<String> = text("DEFAULT_REMOTE_USER", "REMOTE_USER remote_user");
    remote_port: Option<u16> = number("DEFAULT_REMOTE_PORT", "REMOTE_PORT remote_port");
    private_key_file: Option<String> = path("DEFAULT_PRIVATE_KEY_FILE", "PRIVATE_KEY_FILE private_key_file");
    ask_pass: bool = flag("DEFAULT_ASK_PASS", "ASK_PASS ask_pass", "no");
    connection_password_file: Option<String> = path("CONNECTION_PASSWORD_FILE", "CONNECTION_PASSWORD_FILE connection_password_file");
    host_key_checking: bool = flag("HOST_KEY_CHECKING", "HOST_KEY_CHECKING SSH_HOST_KEY_CHECKING host_key_checking ssh_connection.host_key_checking", "yes");
    /// Seconds to wait for a connection.
    timeout: u64 = number("DEFAULT_TIMEOUT", "TIMEOUT SSH_TIMEOUT timeout ssh_connection.timeout", "10");
    /// The shell for `shell` tasks.
    executable: String = text("DEFAULT_EXECUTABLE", "EXECUTABLE executable", "/bin/sh");
    /// Only for the `config` lookup.
    remote_tmp: String = text("remote_tmp", "REMOTE_TEMP REMOTE_TMP remote_tmp", "~/.ansible/tmp");
    ssh_executable: String = text("ssh_executable", "SSH_EXECUTABLE ssh_connection.ssh_executable", "ssh");
    ssh_args: String = text("ssh_args", "SSH_ARGS ssh_connection.ssh_args", "-o ControlMaster=auto -o ControlPersist=60s");
    ssh_common_args: String = text("ssh_common_args", "SSH_COMMON_ARGS ssh_connection.ssh_common_args", "");
    ssh_extra_args: String = text("ssh_extra_args", "SSH_EXTRA_ARGS ssh_connection.ssh_extra_args", "");
    ssh_retries: u32 = number("reconnection_retries", "SSH_RETRIES connection.retries ssh_connection.retries", "0");
    control_path: Option<String> = text("control_path", "SSH_CONTROL_PATH ssh_connection.control_path");
    control_path_dir: String = path("control_path_dir", "SSH_CONTROL_PATH_DIR ssh_connection.control_path_dir", "~/.ansible/cp");

    // Becoming another user
    become_enabled: bool = flag("DEFAULT_BECOME", "BECOME privilege_escalation.become", "no");
    become_method: String = text("DEFAULT_BECOME_METHOD", "BECOME_METHOD privilege_escalation.become_method", "sudo");
    become_user: String = text("DEFAULT_BECOME_USER", "BECOME_USER privilege_escalation.become_user", "root");
    become_exe: Option<String> = text("DEFAULT_BECOME_EXE", "BECOME_EXE privilege_escalation.become_exe");
    become_flags: Option<String> = text("DEFAULT_BECOME_FLAGS", "BECOME_FLAGS privilege_escalation.become_flags");
    become_ask_pass: bool = flag("DEFAULT_BECOME_ASK_PASS", "BECOME_ASK_PASS privilege_escalation.become_ask_pass", "no");
    become_allow_same_user: bool = flag("BECOME_ALLOW_SAME_USER", "BECOME_ALLOW_SAME_USER privilege_escalation.become_allow_same_user", "no");
    become_password_file: Option<String> = path("BECOME_PASSWORD_FILE", "BECOME_PASSWORD_FILE become_password_file");

    // Output
    verbosity: u32 = number("DEFAULT_VERBOSITY", "VERBOSITY verbosity", "0");
    stdout_callback: String = text("DEFAULT_STDOUT_CALLBACK", "STDOUT_CALLBACK stdout_callback", "default");
    result_format: ResultFormat = result_format("result_format", "CALLBACK_RESULT_FORMAT callback_result_format", "json");
    result_indentation: usize = number("result_indentation", "CALLBACK_RESULT_INDENTATION callback_result_indentation", "4");
    show_task_path_on_failure: bool = flag("show_task_path_on_failure", "SHOW_TASK_PATH_ON_FAILURE show_task_path_on_failure", "no");
    pretty_results: Option<bool> = flag("pretty_results", "CALLBACK_FORMAT_PRETTY callback_format_pretty");
    display_skipped_hosts: bool = flag("DISPLAY_SKIPPED_HOSTS", "DISPLAY_SKIPPED_HOSTS display_skipped_hosts", "yes");
    display_ok_hosts: bool = flag("display_ok_hosts", "DISPLAY_OK_HOSTS display_ok_hosts", "yes");
    display_included_hosts: bool = flag("display_included_hosts", "DISPLAY_INCLUDED_HOSTS display_included_hosts", "yes");
    display_failed_stderr: bool = flag("display_failed_stderr", "DISPLAY_FAILED_STDERR display_failed_stderr", "no");
    display_args_to_stdout: bool = flag("DISPLAY_ARGS_TO_STDOUT", "DISPLAY_ARGS_TO_STDOUT display_args_to_stdout", "no");
    check_mode_markers: bool = flag("check_mode_markers", "CHECK_MODE_MARKERS check_mode_markers", "no");
    show_custom_stats: bool = flag("SHOW_CUSTOM_STATS", "SHOW_CUSTOM_STATS show_custom_stats", "no");
    deprecation_warnings: bool = flag("DEPRECATION_WARNINGS", "DEPRECATION_WARNINGS deprecation_warnings", "yes");
    force_color: bool = flag("ANSIBLE_FORCE_COLOR", "FORCE_COLOR force_color", "no");
    nocolor: bool = flag("ANSIBLE_NOCOLOR", "NOCOLOR nocolor", "no");
    diff_always: bool = flag("DIFF_ALWAYS", "DIFF_ALWAYS diff.always", "no");
    diff_context: usize = number("DIFF_CONTEXT", "DIFF_CONTEXT diff.context", "3");
}
