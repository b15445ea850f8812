//! Loading and running what dynamic includes asked for.

use std::sync::Arc;

use indexmap::IndexMap;
use understudy_playbook::{Expansion, Fault, Loader, Node, Refusal, included_name};
use understudy_trace::{Absence, Attempt, Cell, Event, Phase, Status, StepId};
use understudy_value::{Value, map};

use super::Batch;
use super::failure::Cause;
use super::step::Started;
use super::walk::Walk;
use crate::host::{Host, names};
use crate::run::Abortable;
use crate::task::IncludeRequest;
use crate::templating::BeforeRun;

pub(super) struct Inclusion {
    pub(super) host: Arc<Host>,
    pub(super) request: IncludeRequest,
}

pub(super) struct Included {
    nodes: Vec<Node>,
    hosts: Vec<Arc<Host>>,
}

impl Batch<'_> {
    /// Everything is loaded and announced before any of it runs.
    pub(super) fn load(
        &self,
        started: &Started,
        inclusions: Vec<Inclusion>,
        walk: &Walk,
    ) -> Abortable<Vec<Included>> {
        let mut loaded = Vec::new();
        for (request, hosts) in group(inclusions) {
            match self.expand(started, &request) {
                Ok((name, expansion)) => {
                    hosts.iter().for_each(|host| host.state.lock().tally.ok += 1);
                    let (step, label) = (started.step.id, request.label);
                    (self.run.emit)(Event::Included { step, name, hosts: names(&hosts), label });
                    loaded.push(Included { nodes: self.adopt(expansion), hosts });
                }
                Err(refusal) if refusal.exit_code == Fault::PARSE => return Err(refusal),
                Err(refusal) => hosts
                    .iter()
                    .for_each(|host| self.fail_to_include(started, &request, host, &refusal, walk)),
            }
        }
        Ok(loaded)
    }

    pub(super) fn include(&self, include: StepId, loaded: &[Included], walk: &Walk) -> Abortable {
        let not_taken = Absence::IncludeNotTaken { include };
        loaded.iter().try_for_each(|Included { nodes, hosts }| {
            let explains = self.run.explains();
            self.nested(
                nodes,
                if explains { walk.only(hosts, &not_taken) } else { walk.narrowed(hosts) },
            )
        })
    }

    /// Also gives the name that Ansible announces: a role's, or a file's whole path.
    fn expand(
        &self,
        started: &Started,
        request: &IncludeRequest,
    ) -> Result<(String, Expansion), Refusal> {
        let context = BeforeRun { shared: self.run.shared, inventory: &started.stage.inventory };
        let loader = Loader::new(&self.run.shared.project, &context);
        let subject = included_name(&request.args);
        let name = match started.task.action.is("include_role") {
            true => subject,
            false => loader.included_path(self.play, &started.task, &subject),
        };
        Ok((
            name,
            loader.expand(self.play, &started.task, &request.args, request.loop_vars.clone())?,
        ))
    }

    fn adopt(&self, expansion: Expansion) -> Vec<Node> {
        self.handlers.write().extend(&expansion.handlers);
        if let Some(Node::Role(role, _)) = expansion.nodes.last() {
            Arc::make_mut(&mut self.view.write()).roles.push(role.clone());
        }
        for role in expansion.public_roles {
            Arc::make_mut(&mut self.view.write()).exported.extend(role.exported());
        }
        expansion.nodes
    }

    fn fail_to_include(
        &self,
        started: &Started,
        request: &IncludeRequest,
        host: &Host,
        refusal: &Refusal,
        walk: &Walk,
    ) {
        let Some(problem) = refusal.problems.first().cloned() else { return };
        let can_be_rescued = request.args.get("rescuable").and_then(Value::to_flag).unwrap_or(true);
        let cause = if can_be_rescued { Cause::Include } else { Cause::BeyondRescue };
        self.fail(&mut host.state.lock(), started.step.id, cause, walk);
        let result =
            map! { "changed" => false, "failed" => true, "msg" => &problem.message }.into();
        let error = Some((Phase::Module, problem.clone()));
        let (label, no_log) = (request.label.clone(), request.no_log);
        let outcome =
            Attempt { status: Status::Failed, result, error, label, no_log, ..Attempt::default() };
        // In a loop, Ansible prints the error and no status line.
        let items =
            Vec::from_iter(started.task.looping.as_ref().map(|_| Arc::new(outcome.clone())));
        if !items.is_empty() && !no_log {
            (self.run.emit)(Event::Error(problem));
        }
        (self.run.emit)(Event::Finished(Arc::new(Cell {
            step: started.step.id,
            host: host.name.clone(),
            outcome,
            items,
            registered: None,
            ignored: false,
            rescued: walk.frame.leads_to_rescue() && can_be_rescued,
            notified_by: Vec::new(),
        })));
    }
}

/// Hosts that ask for the same thing run it together. One that asks twice gets it twice.
fn group(inclusions: Vec<Inclusion>) -> Vec<(IncludeRequest, Vec<Arc<Host>>)> {
    let mut groups = IndexMap::<(String, usize), (IncludeRequest, Vec<Arc<Host>>)>::new();
    let mut repeats = rustc_hash::FxHashMap::<(Arc<str>, String), usize>::default();
    for Inclusion { host, request } in inclusions {
        let wish =
            format!("{:?}", [Value::from(request.args.clone()), request.loop_vars.clone().into()]);
        let repeat = repeats
            .entry((host.name.clone(), wish.clone()))
            .and_modify(|count| *count += 1)
            .or_default();
        groups.entry((wish, *repeat)).or_insert((request, Vec::new())).1.push(host);
    }
    groups.into_values().collect()
}
