//! The simulated hosts, before and after the last run, as rows for the page's forms.

use indexmap::IndexMap;
use itertools::Itertools;
use understudy_modules::{Request, Target, Transport};
use understudy_protocol::{Change, HostCard, Hosts, ListRecords, Mode, Record, Records, Section};
use understudy_sim::{FileView, Simulation, flow, presets};
use understudy_value::{Map, Value};

use crate::projects::to_scenario;
use crate::session::Last;

const MOST_RECORDS: usize = 60;
/// The facts that playbooks most often branch on, which are listed first.
const LEADING_FACTS: [&str; 6] = [
    "os_family",
    "distribution",
    "distribution_major_version",
    "architecture",
    "memtotal_mb",
    "hostname",
];

/// Each record's fields by its name.
type Table = IndexMap<String, Vec<String>>;

pub(crate) fn cards(last: &Last) -> Hosts {
    let rehearsal = &last.shown.rehearsal;
    let inventory = rehearsal.job.inventory();
    let card = |name: &str| HostCard {
        name: name.to_owned(),
        groups: inventory.group_names(name).listed().iter().map(Value::to_string).collect(),
        os: rehearsal.simulation.os_of(name),
        reachable: !rehearsal.simulation.host(name).unreachable,
    };
    Hosts {
        cards: inventory.hosts().map(|name| card(name)).collect(),
        presets: presets::NAMES.iter().map(ToString::to_string).collect(),
    }
}

pub(crate) fn records(last: &Last, question: &ListRecords) -> Option<Records> {
    let ListRecords { host, section, after, filter } = question;
    let before = table(&last.before()?.simulation, host, *section);
    let now = after.then(|| table(&last.shown.rehearsal.simulation, host, *section));
    let written = written_names(
        &to_scenario(&last.request.project, Mode::Run).ok()?.host_entry(host),
        *section,
    );
    let names = now.iter().flat_map(Table::keys).chain(before.keys()).unique();
    let records = names.filter(|name| name.contains(filter.trim())).map(|name| {
        let (old, new) = (before.get(name), now.as_ref().map(|now| now.get(name)));
        let change = match (old, new) {
            (None, _) => Some(Change::Added),
            (_, Some(None)) => Some(Change::Removed),
            (Some(old), Some(Some(new))) if old != new && name != "date_time" => {
                Some(Change::Changed)
            }
            _ => None,
        };
        let fields = new.flatten().or(old).cloned().unwrap_or_default();
        Record { name: name.clone(), fields, written: written.contains(name), change }
    });
    let mut records =
        records.sorted_by_key(|record| (record.change.is_none(), !record.written)).collect_vec();
    let left_out = records.len().saturating_sub(MOST_RECORDS);
    records.truncate(MOST_RECORDS);
    Some(Records { section: *section, records, left_out })
}

fn table(simulation: &Simulation, host: &str, section: Section) -> Table {
    let fields = |record: &Value| {
        section.headings().1.iter().map(|heading| field(record.get(heading))).collect()
    };
    let view = simulation.view(host);
    let described = view.state.get(section.key()).and_then(Value::as_map).into_iter().flatten();
    match section {
        Section::Facts => facts(simulation, host),
        Section::Packages => {
            let version = |it: &Value| {
                field(if it.as_map().is_some() { it.get("version") } else { Some(it) })
            };
            described.map(|(name, it)| (name.to_string(), vec![version(it)])).collect()
        }
        Section::Services | Section::Users => {
            described.map(|(name, it)| (name.to_string(), fields(it))).collect()
        }
        Section::Files => {
            view.files.into_iter().sorted_by_key(|file| file.is_preset).map(file).collect()
        }
        Section::Commands => {
            let commands = view.commands.into_iter().map(Value::from);
            commands.map(|command| (field(command.get("match")), fields(&command))).collect()
        }
    }
}

/// What `setup` would report. Asking moves the simulation's clock, so its state is put back.
fn facts(simulation: &Simulation, host: &str) -> Table {
    let state = simulation.state();
    let target =
        Target { host: host.to_owned(), connection: "ssh".to_owned(), ..Target::default() };
    let replies =
        simulation.run(&target, &[Request { module: "setup".to_owned(), ..Request::default() }]);
    simulation.restore(state);
    let facts =
        replies.iter().filter_map(|reply| reply.result.get("ansible_facts")?.as_map()).flatten();
    let named = facts.map(|(name, value)| {
        (name.to_string().trim_start_matches("ansible_").to_owned(), vec![flow(value)])
    });
    let rank = |name: &str| {
        LEADING_FACTS.iter().position(|leading| *leading == name).unwrap_or(usize::MAX)
    };
    named.sorted_by_key(|(name, _)| (rank(name), name.clone())).collect()
}

fn file(file: FileView) -> (String, Vec<String>) {
    (file.path, vec![file.text.unwrap_or_default(), format!("{:04o}", file.mode), file.owner])
}

fn field(value: Option<&Value>) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| flow(value), str::to_owned);
    value.map_or(&[][..], Value::listed).iter().map(text).join(", ")
}

fn written_names(entry: &Map, section: Section) -> Vec<String> {
    let Some(written) = entry.get(section.key()) else { return Vec::new() };
    match written.as_map() {
        Some(map) => map.keys().map(Value::to_string).collect(),
        None => {
            written.listed().iter().filter_map(|it| it.get("match")).map(Value::to_string).collect()
        }
    }
}
