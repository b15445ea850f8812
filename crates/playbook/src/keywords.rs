//! Which keywords each kind of entry takes.

/// Taken by plays, roles, blocks and tasks alike, with [`OVERRIDABLE`].
const COMMON: &[&str] = &["collections", "environment", "module_defaults", "name", "tags", "vars"];

const OVERRIDABLE: &[&str] = &[
    "any_errors_fatal",
    "become",
    "become_exe",
    "become_flags",
    "become_method",
    "become_user",
    "check_mode",
    "connection",
    "debugger",
    "diff",
    "ignore_errors",
    "ignore_unreachable",
    "no_log",
    "port",
    "remote_user",
    "run_once",
    "throttle",
    "timeout",
];

const PLAY: &[&str] = &[
    "fact_path",
    "force_handlers",
    "gather_facts",
    "gather_subset",
    "gather_timeout",
    "handlers",
    "hosts",
    "max_fail_percentage",
    "order",
    "post_tasks",
    "pre_tasks",
    "roles",
    "serial",
    "strategy",
    "tasks",
    "user",
    "validate_argspec",
    "vars_files",
    "vars_prompt",
];

const BELOW_PLAY: &[&str] = &["delegate_facts", "delegate_to", "when"];

const BLOCK: &[&str] = &["always", "block", "notify", "rescue"];

const TASK: &[&str] = &[
    "action",
    "args",
    "async",
    "changed_when",
    "delay",
    "failed_when",
    "local_action",
    "loop",
    "loop_control",
    "notify",
    "poll",
    "register",
    "retries",
    "until",
];

/// All that `include_tasks` and `include_role` take, `listen` and `with_*` aside.
pub(crate) const DYNAMIC_INCLUDE: &[&str] = &[
    "action",
    "args",
    "collections",
    "debugger",
    "ignore_errors",
    "loop",
    "loop_control",
    "name",
    "no_log",
    "register",
    "run_once",
    "tags",
    "timeout",
    "vars",
    "when",
];

const LOOP_CONTROL: &[&str] =
    &["break_when", "extended", "extended_allitems", "index_var", "label", "loop_var", "pause"];

/// The keywords whose innermost value holds for a task.
pub(crate) fn overridable() -> impl Iterator<Item = &'static str> {
    OVERRIDABLE.iter().copied().chain(["delegate_facts", "delegate_to", "notify"])
}

/// A kind of entry in a playbook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Play,
    ImportedPlaybook,
    Role,
    Block,
    Task,
    Handler,
    LoopControl,
}

impl Entry {
    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        let lists: &[&[&str]] = match self {
            Self::Play => &[COMMON, OVERRIDABLE, PLAY],
            Self::ImportedPlaybook => &[COMMON, OVERRIDABLE, &["when"]],
            Self::Role => &[COMMON, OVERRIDABLE, BELOW_PLAY, &["role"]],
            Self::Block => &[COMMON, OVERRIDABLE, BELOW_PLAY, BLOCK],
            Self::Task => &[COMMON, OVERRIDABLE, BELOW_PLAY, TASK],
            Self::Handler => &[COMMON, OVERRIDABLE, BELOW_PLAY, TASK, &["listen"]],
            Self::LoopControl => &[LOOP_CONTROL],
        };
        lists.iter().flat_map(|list| list.iter().copied())
    }

    pub fn takes(self, keyword: &str) -> bool {
        self.keywords().any(|known| known == keyword)
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Play => "a play",
            Self::ImportedPlaybook => "import_playbook",
            Self::Role => "a role",
            Self::Block => "a block",
            Self::Task => "a task",
            Self::Handler => "a handler",
            Self::LoopControl => "loop_control",
        }
    }
}
