//! Templates generated from the grammar in `expressions.txt`, over the variables in `expressions.yml`.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;
use understudy_case::Case;

use super::{Sample, our_run};
use crate::record::reference_run;

/// Items in one task. The reference slows down with the length of a loop.
const BATCH: usize = 200;

pub(super) fn run(sample: &Sample) -> Result<()> {
    let (grammar, mut rng) =
        (Grammar::read(include_str!("expressions.txt")), Rng::with_seed(sample.seed));
    let templates: Vec<String> = (0..sample.count).map(|_| grammar.template(&mut rng)).collect();
    let case = playbook(&templates)?;
    let runs = [reference_run(&case)?, our_run(&case)?];
    let [theirs, ours] = runs.map(|run| outcomes(&case.digest(&run)));
    ensure!(
        theirs.len() == templates.len(),
        "the reference answered only {} of them",
        theirs.len()
    );
    let (mut differences, mut anchored) = (0, 0);
    for (index, template) in templates.iter().enumerate() {
        let [theirs, ours] =
            [&theirs, &ours].map(|it| it.get(&index).map_or("(no answer)", String::as_str));
        if theirs != ours && theirs.contains("id001") {
            anchored += 1;
        } else if theirs != ours {
            differences += 1;
            println!("{template}\n    ansible:    {theirs}\n    understudy: {ours}");
        }
    }
    let failures = theirs.values().filter(|outcome| *outcome == FAILED).count();
    println!(
        "{} of {} agree; the reference fails on {failures}.",
        templates.len() - differences - anchored,
        templates.len()
    );
    println!("{anchored} differ in YAML anchors, as docs/differences.md says.");
    ensure!(differences == 0, "{differences} differ with --seed {}", sample.seed);
    Ok(())
}

/// Each template is a variable that one item of a loop reads, so that it fails alone.
fn playbook(templates: &[String]) -> Result<Case> {
    let mut text =
        format!("$ -i web1, site.yml\n-- site.yml --\n{}", include_str!("expressions.yml"));
    for (batch, templates) in templates.chunks(BATCH).enumerate() {
        let start = batch * BATCH;
        let task = serde_json::json!({
            "debug": {"msg": format!("{{{{ [templates[item - {start}]] }}}}")},
            "loop": format!("{{{{ range({start}, {}) | list }}}}", start + templates.len()),
            "vars": {"templates": templates},
            "ignore_errors": true,
        });
        text += &format!("    - {task}\n");
    }
    Case::parse(&(text + "-- expected --\n")).map_err(|problem| anyhow!(problem))
}

const FAILED: &str = "(fails)";

fn outcomes(digest: &str) -> BTreeMap<usize, String> {
    let outcome = |line: &str| {
        let (index, rest) = line.split_once("(item=")?.1.split_once(')')?;
        let shown = if line.starts_with("ok") { rest.trim_start_matches(" => ") } else { FAILED };
        Some((index.parse().ok()?, shown.to_owned()))
    };
    digest.lines().filter_map(outcome).collect()
}

struct Grammar(BTreeMap<&'static str, Kind>);

#[derive(Default)]
struct Kind {
    leaves: Vec<&'static str>,
    rules: Vec<&'static str>,
}

impl Grammar {
    fn read(text: &'static str) -> Self {
        let (mut kinds, mut current) = (BTreeMap::<_, Kind>::new(), "");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let heading = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            if let Some((name, leaves)) =
                heading.filter(|(name, _)| name.chars().all(char::is_alphabetic))
            {
                current = name;
                let leaves = leaves.split('¦').map(str::trim).filter(|leaf| !leaf.is_empty());
                kinds.entry(current).or_default().leaves.extend(leaves);
            } else if let Some(leaf) = line.strip_prefix("= ") {
                kinds.entry(current).or_default().leaves.push(leaf);
            } else {
                kinds.entry(current).or_default().rules.push(line);
            }
        }
        Self(kinds)
    }

    fn template(&self, rng: &mut Rng) -> String {
        let rule = rng.choice(&self.0["template"].rules).unwrap_or(&"");
        self.fill(rule, rng.usize(1..=3), rng)
    }

    fn fill(&self, rule: &str, depth: usize, rng: &mut Rng) -> String {
        let mut pieces = rule.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) =
                piece.split_at(piece.find(|c: char| !c.is_alphabetic()).unwrap_or(piece.len()));
            text += &self.expand(name, depth, rng);
            text += rest;
        }
        text
    }

    /// Now and then gives the wrong kind, or leaves out the brackets, as people do.
    fn expand(&self, name: &str, depth: usize, rng: &mut Rng) -> String {
        let is_swapped = !self.0[name].rules.is_empty() && rng.u8(..100) < 4;
        let Kind { leaves, rules } = &self.0[if is_swapped { "any" } else { name }];
        let wants_leaf = rules.is_empty() || (!leaves.is_empty() && rng.u8(..100) < 15);
        // A rule that is just another kind costs no depth, so that `any` can end in any leaf.
        let is_alias =
            |rule: &&&str| rule.strip_prefix('$').is_some_and(|name| self.0.contains_key(name));
        let choices: Vec<&&str> = rules.iter().filter(|rule| depth > 0 || is_alias(rule)).collect();
        match rng.choice(choices).filter(|_| !wants_leaf) {
            None => rng.choice(leaves).unwrap_or(&"").to_string(),
            Some(rule) if is_alias(&rule) => self.fill(rule, depth, rng),
            Some(rule) if rng.u8(..100) < 10 => self.fill(rule, depth - 1, rng),
            Some(rule) => format!("({})", self.fill(rule, depth - 1, rng)),
        }
    }
}
