//! What all the templates of a run share, across threads: settings and caches.

use std::sync::{Arc, OnceLock, Weak};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use understudy_value::Value;

use crate::Result;
use crate::syntax::{Dialect, Origin, Source, Template};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// A condition that is not a boolean goes by its truth, with a deprecation.
    pub allow_broken_conditionals: bool,
    pub extensions: Extensions,
}

/// Jinja's optional tags, which `jinja2_extensions` switches on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extensions {
    /// `{% do %}`.
    pub do_tag: bool,
    /// `{% break %}` and `{% continue %}`.
    pub loop_controls: bool,
}

#[derive(Default)]
pub struct Environment {
    pub(crate) options: Options,
    templates: RwLock<FxHashMap<Written, Arc<Template>>>,
    digests: RwLock<Digests>,
}

type Written = (Arc<str>, Dialect);

/// What is worth knowing of a long list that every host reads, such as a group.
pub(crate) struct Digest {
    /// Keeps the address from being reused, and the list from being changed in place.
    list: Weak<Vec<Value>>,
    pub(crate) is_inert: OnceLock<bool>,
    /// The first position of each item.
    pub(crate) positions: OnceLock<FxHashMap<Value, usize>>,
}

#[derive(Default)]
struct Digests {
    by_address: FxHashMap<usize, Arc<Digest>>,
    sweep_at: usize,
}

/// Below this length a scan is cheaper than a digest.
const LONG: usize = 48;

impl Environment {
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    pub(crate) fn compile(&self, text: Arc<str>, dialect: Dialect, at: Origin) -> Result<Source> {
        let key = (text, dialect);
        if let Some(template) = self.templates.read().get(&key) {
            return Ok(Source { template: template.clone(), origin: at });
        }
        let template = Arc::new(Template::parse(&key.0, &key.1, self.options.extensions, at)?);
        self.templates.write().insert(key, template.clone());
        Ok(Source { template, origin: at })
    }

    pub(crate) fn digest(&self, list: &Arc<Vec<Value>>) -> Option<Arc<Digest>> {
        if list.len() < LONG {
            return None;
        }
        let address = Arc::as_ptr(list).addr();
        if let Some(digest) = self.digests.read().by_address.get(&address) {
            return Some(digest.clone());
        }
        let digest = Arc::new(Digest {
            list: Arc::downgrade(list),
            is_inert: OnceLock::new(),
            positions: OnceLock::new(),
        });
        let mut digests = self.digests.write();
        if digests.by_address.len() >= digests.sweep_at {
            digests.by_address.retain(|_, digest| digest.list.strong_count() > 0);
            digests.sweep_at = 2 * digests.by_address.len() + 16;
        }
        digests.by_address.insert(address, digest.clone());
        Some(digest)
    }
}
