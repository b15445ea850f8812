//! What `--list-hosts`, `--list-tasks` and `--list-tags` show.

use std::collections::BTreeSet;
use std::sync::Arc;

use understudy_playbook::{Node, Play, Refusal, Task};
use understudy_trace::Tag;
use understudy_value::Value;

use crate::Job;
use crate::play::Opening;
use crate::variables::Stage;

#[derive(Clone, Debug)]
pub struct ListedPlaybook {
    pub path: String,
    pub plays: Vec<ListedPlay>,
}

#[derive(Clone, Debug)]
pub struct ListedPlay {
    pub name: String,
    pub patterns: Vec<String>,
    pub tags: BTreeSet<Arc<str>>,
    pub hosts: Vec<Arc<str>>,
    pub tasks: Vec<ListedTask>,
}

#[derive(Clone, Debug)]
pub struct ListedTask {
    pub name: String,
    /// Its own and those that it inherits.
    pub tags: BTreeSet<Arc<str>>,
}

impl Job {
    pub fn listing(&self) -> Result<Vec<ListedPlaybook>, Refusal> {
        let list = |plays: &[Arc<Play>]| {
            plays.iter().map(|play| self.listed_play(play)).collect::<Result<_, Refusal>>()
        };
        self.playbooks
            .iter()
            .map(|playbook| {
                Ok(ListedPlaybook { path: playbook.path.clone(), plays: list(&playbook.plays)? })
            })
            .collect()
    }

    /// Whether `--tags` and `--skip-tags` let the task run.
    pub fn selects(&self, task: &Task) -> bool {
        self.shared.tags.selects_task(task)
    }

    /// Whether the play is known to have hosts before anything has run.
    pub fn has_hosts(&self, play: &Arc<Play>) -> bool {
        self.listed_play(play).is_ok_and(|listed| !listed.hosts.is_empty())
    }

    pub fn starts_midway(&self) -> bool {
        self.shared.options.start_at_task.is_some()
    }

    fn listed_play(&self, play: &Arc<Play>) -> Result<ListedPlay, Refusal> {
        let stage = Stage::before_hosts(&self.shared, &self.inventory, play, None)?;
        let opening = Opening::of(play, &stage)?;
        let mut tasks = Vec::new();
        play.sections.iter().for_each(|section| self.list_tasks(section, &mut tasks));
        Ok(ListedPlay {
            name: opening.name,
            patterns: opening.patterns,
            tags: names(&play.heritage.tags),
            hosts: opening.hosts,
            tasks,
        })
    }

    /// Ansible's list leaves out `rescue` and `always`.
    fn list_tasks(&self, nodes: &[Node], listed: &mut Vec<ListedTask>) {
        for node in nodes {
            match node {
                Node::Block(block) => self.list_tasks(&block.body, listed),
                Node::Role(_, body) => self.list_tasks(body, listed),
                Node::Task(task) if self.shared.tags.selects(&task.heritage.tags) => {
                    listed.push(ListedTask {
                        name: listed_name(task),
                        tags: names(&task.heritage.tags),
                    });
                }
                Node::Task(_) => {}
            }
        }
    }
}

fn listed_name(task: &Task) -> String {
    match task.name.as_ref().is_some_and(Value::is_truthy) {
        true => task.written_title(),
        false => task.action.written.to_string(),
    }
}

fn names(tags: &[Tag]) -> BTreeSet<Arc<str>> {
    tags.iter().map(|tag| tag.name.clone()).collect()
}
