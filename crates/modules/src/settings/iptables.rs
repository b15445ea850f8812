//! `iptables`

use crate::framework::*;

pub(super) static MODULE: Module = Module {
    name: "iptables",
    summary: "Add or remove a firewall rule in the running kernel; a `!` before a value negates it",
    parameters: &[
        text("table", "The table")
            .choices(&["filter", "nat", "mangle", "raw", "security"])
            .default("filter"),
        text("chain", "The chain"),
        text("state", "Whether the rule should be there")
            .choices(&["absent", "present"])
            .default("present"),
        text("action", "Which end a new rule goes at")
            .choices(&["append", "insert"])
            .default("append"),
        text("rule_num", "Where to insert it"),
        text("ip_version", "The IP version").choices(&["ipv4", "ipv6", "both"]).default("ipv4"),
        flag("flush", "Remove every rule of the chain or the table").default("false"),
        text("policy", "Set the chain's policy").choices(&["ACCEPT", "DROP", "QUEUE", "RETURN"]),
        flag(
            "chain_management",
            "Make the chain if it is missing; with no rule, `absent` removes it",
        )
        .default("false"),
        flag("numeric", "Accepted: no name is looked up").default("false"),
        text("wait", "Seconds to wait for the lock"),
        text("protocol", "The protocol"),
        text("source", "The source address"),
        text("destination", "The destination address"),
        list("match", "Extensions to match with"),
        dict("tcp_flags", "`flags` to look at, and the `flags_set` among them"),
        text("jump", "The target"),
        text("goto", "A chain to go on in"),
        text("gateway", "Where TEE sends its copy"),
        text("log_prefix", "What LOG writes first"),
        text("log_level", "LOG's level"),
        text("to_destination", "DNAT's address"),
        text("to_source", "SNAT's address"),
        text("to_ports", "The ports to redirect to"),
        text("in_interface", "The interface that it came in by"),
        text("out_interface", "The interface that it leaves by"),
        text("fragment", "Match later fragments"),
        text("set_counters", "The counters to start from"),
        text("source_port", "The source port, or a range"),
        text("destination_port", "The destination port, or a range"),
        list("destination_ports", "Several of those"),
        text("set_dscp_mark", "The DSCP value to set"),
        text("set_dscp_mark_class", "The DSCP class to set"),
        text("syn", "Whether to match a connection's first packet")
            .choices(&["ignore", "match", "negate"])
            .default("ignore"),
        list("ctstate", "Connection states, such as ESTABLISHED"),
        text("src_range", "A range of source addresses"),
        text("dst_range", "A range of destination addresses"),
        text("match_set", "An ipset"),
        text("match_set_flags", "Which addresses to look up in it"),
        text("limit", "A rate, such as 2/minute"),
        text("limit_burst", "How many may come at once"),
        text("uid_owner", "The user who sends it"),
        text("gid_owner", "The group that sends it"),
        text("reject_with", "What REJECT answers"),
        text("icmp_type", "The ICMP type"),
        text("comment", "A comment"),
    ],
    rules: &[
        Rule::Exclusive(&["set_dscp_mark", "set_dscp_mark_class"]),
        Rule::RequiredIf("jump", "TEE", &["gateway"]),
        Rule::RequiredIf("flush", "False", &["chain"]),
    ],
    run: Some(run),
    ..Module::DEFAULT
};

/// In order: a parameter, its option, and the extension that the option belongs to.
const OPTIONS: &[(&str, &str, &str)] = &[
    ("protocol", "-p", ""),
    ("source", "-s", ""),
    ("destination", "-d", ""),
    ("match", "-m", ""),
    ("tcp_flags", "--tcp-flags", ""),
    ("jump", "-j", ""),
    ("gateway", "--gateway", ""),
    ("log_prefix", "--log-prefix", ""),
    ("log_level", "--log-level", ""),
    ("to_destination", "--to-destination", ""),
    ("destination_ports", "--dports", "multiport"),
    ("to_source", "--to-source", ""),
    ("goto", "-g", ""),
    ("in_interface", "-i", ""),
    ("out_interface", "-o", ""),
    ("fragment", "-f", ""),
    ("set_counters", "-c", ""),
    ("source_port", "--source-port", ""),
    ("destination_port", "--destination-port", ""),
    ("to_ports", "--to-ports", ""),
    ("set_dscp_mark", "--set-dscp", ""),
    ("set_dscp_mark_class", "--set-dscp-class", ""),
    ("syn", "--syn", ""),
    ("ctstate", "--ctstate", "conntrack"),
    ("src_range", "--src-range", "iprange"),
    ("dst_range", "--dst-range", "iprange"),
    ("match_set", "--match-set", "set"),
    ("limit", "--limit", "limit"),
    ("limit_burst", "--limit-burst", "limit"),
    ("uid_owner", "--uid-owner", "owner"),
    ("gid_owner", "--gid-owner", "owner"),
    ("reject_with", "--reject-with", ""),
    ("icmp_type", "--icmp-type", ""),
    ("comment", "--comment", "comment"),
];

/// The options that imply a target.
const TARGETS: [(&str, &str); 5] = [
    ("log_prefix", "LOG"),
    ("log_level", "LOG"),
    ("reject_with", "REJECT"),
    ("set_dscp_mark", "DSCP"),
    ("set_dscp_mark_class", "DSCP"),
];

fn run(args: &Args, host: &mut Host) -> Outcome {
    let programs: &[&str] = match args.str("ip_version") {
        "ipv4" => &["iptables"],
        "ipv6" => &["ip6tables"],
        _ => &["iptables", "ip6tables"],
    };
    programs.iter().try_for_each(|program| converge(args, host, program))?;
    let echoed = ["ip_version", "table", "chain", "flush", "state", "chain_management", "wait"];
    let mut result: Map = echoed.into_iter().map(|name| (name, args.get(name))).collect();
    result.set("rule", rule(args, programs[0]).join(" "));
    Ok(result)
}

fn converge(args: &Args, host: &mut Host, program: &str) -> Outcome<()> {
    let (rule, present) = (rule(args, program), args.str("state") == "present");
    let line = |action: &str, rest: &[String]| {
        let wait = args.filled("wait").into_iter().flat_map(|seconds| ["-w", seconds]);
        let start = [program]
            .into_iter()
            .chain(wait)
            .chain(["-t", args.str("table"), action])
            .chain(args.filled("chain"));
        start.map(String::from).chain(rest.iter().cloned()).collect::<Vec<_>>()
    };
    let mut steps = Vec::new();
    if args.is("flush") {
        steps.push(line("-F", &[]));
    } else if let Some(policy) = args.text("policy") {
        let listed = succeeded(host.consult(line("-S", &[]))?)?;
        let is_set =
            listed.out().lines().any(|it| it == format!("-P {} {policy}", args.str("chain")));
        steps.extend((!is_set).then(|| line("-P", &[policy.into()])));
    } else {
        let has_chain = host.consult(line("-S", &[]))?.rc == 0;
        if args.is("chain_management") && has_chain != present && (present || rule.is_empty()) {
            steps.push(line(if present { "-N" } else { "-X" }, &[]));
        }
        if !rule.is_empty() && (host.consult(line("-C", &rule))?.rc == 0) != present {
            steps.push(match args.str("action") {
                _ if !present => line("-D", &rule),
                "insert" => line(
                    "-I",
                    &args
                        .filled("rule_num")
                        .map(String::from)
                        .into_iter()
                        .chain(rule)
                        .collect::<Vec<_>>(),
                ),
                _ => line("-A", &rule),
            });
        }
    }
    steps.into_iter().try_for_each(|argv| host.insist(host.tool(argv)).map(drop))
}

fn rule(args: &Args, program: &str) -> Vec<String> {
    let mut extensions = args.texts("match");
    let mut words: Vec<String> = Vec::new();
    for &(name, option, extension) in OPTIONS {
        let value = args.texts(name).join(",");
        let flags = |key| {
            args.get(name)
                .and_then(|it| it.get(key))
                .map(|it| it.listed().iter().map(Value::to_string).collect::<Vec<_>>().join(","))
        };
        let (negated, value) = value
            .strip_prefix('!')
            .filter(|_| name != "comment")
            .map_or((false, value.as_str()), |rest| (true, rest.trim()));
        let (option, extension) = match name {
            "ctstate" if extensions.contains(&"state") => ("--state", ""),
            "icmp_type" if program == "ip6tables" => ("--icmpv6-type", ""),
            _ => (option, extension),
        };
        let part: Vec<String> = match (name, value) {
            ("tcp_flags", _) => flags("flags")
                .zip(flags("flags_set"))
                .into_iter()
                .flat_map(|(all, set)| [option.into(), all, set])
                .collect(),
            (_, "") | ("syn", "ignore") => continue,
            ("match", _) => value.split(',').flat_map(|it| [option, it]).map(Into::into).collect(),
            ("syn", _) => (value == "negate")
                .then_some("!")
                .into_iter()
                .chain([option])
                .map(Into::into)
                .collect(),
            ("match_set", _) => [option, value, args.str("match_set_flags")].map(Into::into).into(),
            _ => [option, value].map(Into::into).into(),
        };
        let implied = TARGETS.iter().find(|(parameter, _)| *parameter == name);
        if let Some((_, target)) = implied.filter(|_| !words.iter().any(|word| word == "-j")) {
            words.extend(["-j", target].map(Into::into));
        }
        if !extension.is_empty() && !extensions.contains(&extension) {
            extensions.push(extension);
            words.extend(["-m", extension].map(Into::into));
        }
        words.extend(negated.then(|| "!".into()).into_iter().chain(part));
    }
    words
}
