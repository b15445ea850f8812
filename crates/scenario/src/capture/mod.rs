//! A twin of real hosts, as a `simulation.yml`.
//!
//! The playbook only ever runs in a simulation, on twins that note what they do not know. That is
//! then read from the real hosts, and the playbook runs again, until it asks nothing new.

mod files;
mod reader;
mod survey;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use understudy_controller::Controller;
use understudy_engine::{Options, Refusal};
use understudy_modules::{Reply, Request, Target, Transport};
use understudy_playbook::Fault;
use understudy_sim::files::Question;
use understudy_sim::{CONTROLLER, to_yaml};
use understudy_text::path;
use understudy_value::{Map, Problem, Span, map};

use crate::{Flags, Launch, Simulator};
use files::Files;
use reader::Reader;

/// Each round gets at least one question further.
const MAX_ROUNDS: usize = 200;
const WIDTH: usize = 50;
const PROBE: &str = "[{hosts: 'all,localhost', gather_facts: false, tasks: [\
    {ping: , become: false}, {ping: , become: true, become_user: root}]}]";
/// All that a playbook may say about how hosts are reached. The rest could name programs.
const PLAYBOOK_SETTINGS: [&str; 2] = ["ansible_user", "ansible_port"];

#[derive(Default)]
pub struct CaptureOptions {
    /// Globs for the files whose content is kept.
    pub content: Vec<String>,
    pub login_password: Option<String>,
    pub become_password: Option<String>,
}

pub struct Captured {
    pub text: String,
    /// The files whose content the playbook reads, and that no glob allowed.
    pub wanted_content: Vec<String>,
    /// Each host that could not be read, and why.
    pub failures: Vec<(String, String)>,
}

struct Twin<'a> {
    reader: Reader<'a>,
    entry: Result<Map, String>,
    files: Files,
    questions: Vec<Question>,
    /// The inventory's names for it.
    names: Vec<String>,
}

/// `real` gets only requests that look.
pub fn capture(
    disk: Arc<dyn Controller>,
    flags: Flags,
    real: &dyn Transport,
    options: &CaptureOptions,
) -> Result<Captured, Refusal> {
    let mut simulator =
        Simulator::on_disk(disk.clone(), Flags { assume_ok: true, step: false, ..flags });
    let routes = inventory_routes(&simulator, options)?;
    let mut twins: BTreeMap<String, Twin> = BTreeMap::new();
    for _ in 0..MAX_ROUNDS {
        simulator.description = Some(describe(&twins));
        let mut is_settled = true;
        for check in [false, true] {
            let rehearsal = simulator.with_check(check).load(false)?;
            let watch = Watch { inner: &*rehearsal.simulation, targets: Mutex::default() };
            rehearsal.job.run(&watch, &|_| {});
            for (name, twin) in &mut twins {
                twin.questions.extend(rehearsal.simulation.host(name).files.questions());
            }
            is_settled &= !meet(&mut twins, &watch.targets.into_inner(), &routes, real);
        }
        let jobs: Vec<_> = twins.values_mut().map(Mutex::new).collect();
        let is_settled = Mutex::new(is_settled);
        disk.in_parallel(
            jobs.len(),
            simulator.flags.forks.map_or(WIDTH, |it| it as usize),
            &|index| {
                if jobs[index].lock().learn(&options.content) {
                    *is_settled.lock() = false;
                }
            },
        );
        if is_settled.into_inner() {
            break;
        }
    }
    let mut wanted_content: Vec<_> =
        twins.values().flat_map(|twin| twin.files.wanted_content.clone()).collect();
    wanted_content.sort();
    wanted_content.dedup();
    let failures = twins
        .iter()
        .filter_map(|(name, twin)| Some((name.clone(), twin.entry.clone().err()?)))
        .collect();
    Ok(Captured { text: describe(&twins), wanted_content, failures })
}

/// How the inventory and the command line reach each host: as the login user, and as root.
fn inventory_routes(
    simulator: &Simulator,
    options: &CaptureOptions,
) -> Result<BTreeMap<String, Vec<Target>>, Refusal> {
    let simulation = simulator.simulation();
    // Beside the playbook, so that the same group_vars apply. It is written to memory only.
    let folder = simulator.flags.playbooks.first().map_or("", |playbook| path::dirname(playbook));
    let probe = path::join(folder, ".understudy-capture.yml");
    let written = simulation.write(&probe, &mut PROBE.as_bytes(), None);
    written.map_err(|error| {
        Fault::general(Problem::new(Span::default(), format!("'{folder}': {error}")))
    })?;
    let launch = Launch::open(simulation.clone(), simulator.flags.clone())?;
    let Options { inventories, extra_vars, .. } = launch.options(false);
    let (login_password, become_password) =
        (options.login_password.clone(), options.become_password.clone());
    let options = Options {
        playbooks: vec![probe],
        inventories,
        extra_vars,
        login_password,
        become_password,
        ..Options::default()
    };
    let watch = Watch { inner: &Nowhere, targets: Mutex::default() };
    launch.load(options, true)?.run(&watch, &|_| {});
    Ok(watch.targets.into_inner())
}

/// Starts a twin for each host that the playbook has now reached, and says whether there was any.
fn meet<'a>(
    twins: &mut BTreeMap<String, Twin<'a>>,
    reached: &BTreeMap<String, Vec<Target>>,
    routes: &BTreeMap<String, Vec<Target>>,
    real: &'a dyn Transport,
) -> bool {
    let mut has_met = false;
    // Work delegated to the controller is no reason to read the controller.
    for (host, used) in reached.iter().filter(|(host, _)| *host != CONTROLLER || reached.len() == 1)
    {
        let escalates = used.iter().any(|target| target.become_user.is_some());
        let known = routes.get(host).into_iter().flatten();
        let Some(mut target) =
            known.rev().find(|it| escalates || it.become_user.is_none()).cloned()
        else {
            continue;
        };
        let allowed = used
            .iter()
            .take(1)
            .flat_map(|it| &it.settings)
            .filter(|(key, _)| PLAYBOOK_SETTINGS.contains(&&*key.to_string()));
        target.settings.extend(allowed.map(|(key, value)| (key.clone(), value.clone())));
        let name = if target.connection.ends_with("local") { CONTROLLER } else { host };
        let twin = twins.entry(name.to_owned()).or_insert_with(|| Twin {
            reader: Reader::new(real, target.clone()),
            entry: Ok(Map::new()),
            files: Files::default(),
            questions: Vec::new(),
            names: vec![name.to_owned()],
        });
        if !twin.names.contains(host) {
            twin.names.push(host.clone());
        }
        if target.become_user.is_some() && !twin.reader.escalates() {
            // What the login user could not see is asked again.
            (twin.reader, twin.files) = (Reader::new(real, target), Files::default());
            has_met = true;
        }
    }
    has_met
}

impl Twin<'_> {
    /// Says whether it learnt anything.
    fn learn(&mut self, content: &[String]) -> bool {
        let questions = std::mem::take(&mut self.questions);
        let learnt = match &self.entry {
            Err(_) => return false,
            Ok(entry) if entry.is_empty() => {
                survey::entry(&self.reader).map(|entry| self.entry = Ok(entry)).map(|()| true)
            }
            Ok(_) => self.files.answer(&self.reader, questions, content),
        };
        learnt.unwrap_or_else(|why| {
            self.entry = Err(why);
            true
        })
    }
}

fn describe(twins: &BTreeMap<String, Twin>) -> String {
    let entry = |twin: &Twin| match twin.entry.clone() {
        Ok(mut entry) => {
            entry.set("files", twin.files.entries());
            entry
        }
        Err(_) => map! { "captured" => true, "unreachable" => true },
    };
    to_yaml(&twins.values().map(|twin| (twin.names.join(","), entry(twin))).collect())
}

/// Notes where requests go.
struct Watch<'a> {
    inner: &'a dyn Transport,
    targets: Mutex<BTreeMap<String, Vec<Target>>>,
}

impl Transport for Watch<'_> {
    fn run(&self, target: &Target, requests: &[Request]) -> Vec<Reply> {
        let mut targets = self.targets.lock();
        let known = targets.entry(target.host.clone()).or_default();
        if !known.contains(target) {
            known.push(target.clone());
        }
        drop(targets);
        self.inner.run(target, requests)
    }

    fn reset(&self, _: &Target) {}
}

struct Nowhere;

impl Transport for Nowhere {
    fn run(&self, _: &Target, requests: &[Request]) -> Vec<Reply> {
        vec![Reply::default(); requests.len()]
    }

    fn reset(&self, _: &Target) {}
}
