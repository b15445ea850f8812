//! Proving a lesson: its start and its cheats fail, and its solutions pass.

use crate::{Files, Lesson};

/// One project tried against the checks.
#[derive(Clone, Debug)]
pub struct Proof {
    /// `start`, `solutions/NAME` or `cheats/NAME`.
    pub subject: String,
    /// How it went against expectation, if it did.
    pub fault: Option<String>,
}

impl Lesson {
    pub fn prove(&self) -> Vec<Proof> {
        let mut proofs = vec![self.must_fail("start".to_owned(), &Files::new())];
        proofs.extend(
            self.solutions
                .iter()
                .map(|(name, files)| self.must_pass(format!("solutions/{name}"), files)),
        );
        proofs.extend(
            self.cheats.iter().map(|(name, files)| self.must_fail(format!("cheats/{name}"), files)),
        );
        if self.solutions.is_empty() {
            proofs.push(Proof {
                subject: "solutions".to_owned(),
                fault: Some("there is none".to_owned()),
            });
        }
        proofs
    }

    fn must_pass(&self, subject: String, changes: &Files) -> Proof {
        let verdicts = self.judge(&self.started_with(changes));
        let fault = verdicts.iter().find_map(|verdict| {
            Some(format!("it fails \"{}\" {}", verdict.goal, verdict.miss.as_ref()?.why))
        });
        Proof { subject, fault }
    }

    /// A project that does not even load proves nothing about the checks.
    fn must_fail(&self, subject: String, changes: &Files) -> Proof {
        let verdicts = self.judge(&self.started_with(changes));
        let fault = match verdicts.iter().find_map(|verdict| verdict.miss.as_ref()) {
            None => Some("it passes every check".to_owned()),
            Some(miss) => (!miss.was_judged).then(|| miss.why.clone()),
        };
        Proof { subject, fault }
    }
}
