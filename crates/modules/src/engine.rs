//! The actions that never leave the controller. The engine runs them; here they are only declared.

use crate::framework::*;

pub(crate) static MODULES: &[&Module] = &[
    &ADD_HOST,
    &ASSERT,
    &DEBUG,
    &FAIL,
    &GROUP_BY,
    &IMPORT_ROLE,
    &IMPORT_TASKS,
    &INCLUDE_ROLE,
    &INCLUDE_TASKS,
    &INCLUDE_VARS,
    &META,
    &PAUSE,
    &SET_FACT,
    &SET_STATS,
    &VALIDATE_ARGUMENT_SPEC,
];

const ACTION: Module = Module { writes: false, ..Module::DEFAULT };

static ADD_HOST: Module = Module {
    name: "add_host",
    summary: "Add a host to the inventory for the rest of the run; other names become its variables",
    check_mode: Support::Partial,
    open: true,
    parameters: &[
        text("name", "The host, with a port if need be").required().aliases(&["host", "hostname"]),
        list("groups", "Groups to put it in").aliases(&["group", "groupname"]),
    ],
    ..ACTION
};

static ASSERT: Module = Module {
    name: "assert",
    summary: "Fail unless every condition holds",
    parameters: &[
        raw("that", "A condition, or a list of them").required(),
        raw("fail_msg", "What to say if one is false").aliases(&["msg"]),
        raw("success_msg", "What to say if all hold"),
        flag("quiet", "Print no result on success").default("false"),
    ],
    ..ACTION
};

static DEBUG: Module = Module {
    name: "debug",
    summary: "Print a message or an expression's value",
    parameters: &[
        raw("msg", "What to print").default("Hello world!"),
        raw("var", "An expression to print, without braces"),
        int("verbosity", "Print only with at least this many -v").default("0"),
    ],
    rules: &[Rule::Exclusive(&["msg", "var"])],
    ..ACTION
};

static FAIL: Module = Module {
    name: "fail",
    summary: "Fail with a message",
    parameters: &[raw("msg", "What to say").default("Failed as requested from task")],
    ..ACTION
};

static GROUP_BY: Module = Module {
    name: "group_by",
    summary: "Put the host in a group, making the group if need be",
    check_mode: Support::Partial,
    parameters: &[
        text("key", "The group's name").required(),
        list("parents", "The group's parents").default("all"),
    ],
    ..ACTION
};

const ROLE: &[Parameter] = &[
    text("name", "The role").required().aliases(&["role"]),
    text("tasks_from", "The file to load from tasks/").default("main"),
    text("vars_from", "The file to load from vars/").default("main"),
    text("defaults_from", "The file to load from defaults/").default("main"),
    text("handlers_from", "The file to load from handlers/").default("main"),
    flag("allow_duplicates", "Run it even if it has run already").default("true"),
    flag("rolespec_validate", "Check its argument specification").default("true"),
];

static IMPORT_ROLE: Module = Module {
    name: "import_role",
    summary: "Put a role's tasks here as the playbook loads; each inherits this task's keywords",
    parameters: &[flag("public", "Show its variables to the whole play").default("true")],
    shared: &[ROLE],
    ..ACTION
};

static INCLUDE_ROLE: Module = Module {
    name: "include_role",
    summary: "Load and run a role when this task is reached",
    parameters: &[
        raw("apply", "Keywords for the role's tasks"),
        flag("public", "Show its variables to the tasks after it").default("false"),
        flag("rescuable", "Let a rescue catch a failure to load it").default("true"),
    ],
    shared: &[ROLE],
    ..ACTION
};

static IMPORT_TASKS: Module = Module {
    name: "import_tasks",
    summary: "Put a file's tasks here as the playbook loads; each inherits this task's keywords",
    check_mode: Support::None,
    free_form: true,
    parameters: &[text("file", "The file of tasks")],
    ..ACTION
};

static INCLUDE_TASKS: Module = Module {
    name: "include_tasks",
    summary: "Load and run a file's tasks when this task is reached",
    check_mode: Support::None,
    free_form: true,
    parameters: &[text("file", "The file of tasks"), raw("apply", "Keywords for those tasks")],
    ..ACTION
};

static INCLUDE_VARS: Module = Module {
    name: "include_vars",
    summary: "Load variables from a file or a folder",
    free_form: true,
    parameters: &[
        path("file", "The file to load"),
        path("dir", "A folder whose files are loaded in order of name"),
        text("name", "Put the variables under this name"),
        int("depth", "How many levels of the folder to read; 0 is all").default("0"),
        text("files_matching", "Load only files whose names match this pattern"),
        list("ignore_files", "Patterns of file names to leave out"),
        list("extensions", "The extensions to accept").default("json,yaml,yml"),
        flag("ignore_unknown_extensions", "Pass over other files").default("false"),
        text("hash_behaviour", "Whether mappings replace or merge").choices(&["replace", "merge"]),
    ],
    ..ACTION
};

static META: Module = Module {
    name: "meta",
    summary: "Steer the run: flush_handlers, end_play, end_host, end_batch, end_role, noop, \
              clear_facts, clear_host_errors, refresh_inventory or reset_connection",
    check_mode: Support::Partial,
    free_form: true,
    ..ACTION
};

static PAUSE: Module = Module {
    name: "pause",
    summary: "Wait for a time, or for an answer",
    parameters: &[
        raw("minutes", "How many minutes to wait"),
        raw("seconds", "How many seconds to wait"),
        text("prompt", "What to ask"),
        flag("echo", "Show what is typed").default("true"),
    ],
    rules: &[Rule::Exclusive(&["minutes", "seconds"])],
    ..ACTION
};

static SET_FACT: Module = Module {
    name: "set_fact",
    summary: "Give the host variables, evaluated now, for the rest of the run",
    open: true,
    parameters: &[flag("cacheable", "Store them as facts too").default("false")],
    ..ACTION
};

static SET_STATS: Module = Module {
    name: "set_stats",
    summary: "Record figures for the end of the run",
    parameters: &[
        dict("data", "The figures by name").required(),
        flag("per_host", "Keep them for each host apart").default("false"),
        flag("aggregate", "Add to earlier figures").default("true"),
    ],
    ..ACTION
};

static VALIDATE_ARGUMENT_SPEC: Module = Module {
    name: "validate_argument_spec",
    summary: "Check variables against an argument specification",
    parameters: &[
        raw("argument_spec", "The specification").required(),
        raw("provided_arguments", "Values to check, over the host's variables"),
        raw("validate_args_context", "What is being checked, for the result"),
    ],
    ..ACTION
};
