//! Mappings, `hostvars` and `vars` among them.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use understudy_value::{Map, Value};

use super::Object;
use super::list::View;
use crate::limits::release;
use crate::variables::Home;
use crate::{Result, Templar};

pub(crate) type Entries = IndexMap<Value, Object, FxBuildHasher>;

pub(crate) struct Dict(RefCell<Contents>);

enum Contents {
    View(View<Map>),
    Own(Entries),
    Hosts,
    /// `vars`, which has `hostvars` in it, or one host's entry in `hostvars`, which does not.
    Variables {
        home: Home,
        has_hostvars: bool,
    },
}

impl Dict {
    pub(super) fn new(entries: Entries) -> Self {
        Self(RefCell::new(Contents::Own(entries)))
    }

    pub(super) fn view(map: Arc<Map>, home: Home) -> Self {
        Self(RefCell::new(Contents::View(View::new(map, home))))
    }

    pub(crate) fn hosts() -> Self {
        Self(RefCell::new(Contents::Hosts))
    }

    pub(crate) fn variables(home: Home, has_hostvars: bool) -> Self {
        Self(RefCell::new(Contents::Variables { home, has_hostvars }))
    }

    pub(super) fn type_name(&self) -> &'static str {
        match &*self.0.borrow() {
            Contents::Hosts => "HostVars",
            Contents::Variables { has_hostvars: false, .. } => "HostVarsVars",
            _ => "dict",
        }
    }

    /// The length, if it can be had without asking the scope.
    fn known_len(&self) -> Option<usize> {
        match &*self.0.borrow() {
            Contents::View(view) => Some(view.values.len()),
            Contents::Own(entries) => Some(entries.len()),
            _ => None,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.known_len() == Some(0)
    }

    pub(super) fn len(&self, t: &Templar<'_>) -> Result<usize> {
        self.known_len().map_or_else(|| self.keys(t).map(|keys| keys.len()), Ok)
    }

    pub(crate) fn viewed(&self) -> Option<Arc<Map>> {
        if let Contents::View(view) = &*self.0.borrow() { view.unchanged() } else { None }
    }

    pub(super) fn keys(&self, t: &Templar<'_>) -> Result<Vec<Value>> {
        let keys: Vec<Value> = match &*self.0.borrow() {
            Contents::View(view) => view.values.keys().cloned().collect(),
            Contents::Own(entries) => entries.keys().cloned().collect(),
            Contents::Hosts => t.root.hosts().into_iter().map(Value::from).collect(),
            Contents::Variables { home, has_hostvars } => t.at_home(home, |t| {
                Ok(t.variable_names().chain(has_hostvars.then(|| "hostvars".into())).collect())
            })?,
        };
        t.afford_items(keys.len())?;
        Ok(keys)
    }

    pub(super) fn contains(&self, key: &Value, t: &Templar<'_>) -> Result<bool> {
        match (&*self.0.borrow(), key.as_str()) {
            (Contents::View(view), _) => Ok(view.values.contains_key(key)),
            (Contents::Own(entries), _) => Ok(entries.contains_key(key)),
            (_, None) => Ok(false),
            (Contents::Hosts, Some(name)) => Ok(t.root.host(name).is_some()),
            (Contents::Variables { has_hostvars: true, .. }, Some("hostvars")) => Ok(true),
            (Contents::Variables { home, .. }, Some(name)) => {
                t.at_home(home, |t| Ok(t.written(name).is_some()))
            }
        }
    }

    pub(super) fn get(&self, key: &Value, t: &Templar<'_>) -> Result<Option<Object>> {
        match (&*self.0.borrow(), key.as_str()) {
            (Contents::View(view), _) => {
                let found = view.values.get_full(key);
                found.map(|(index, _, value)| view.open(index, value, t)).transpose()
            }
            (Contents::Own(entries), _) => Ok(entries.get(key).cloned()),
            (_, None) => Ok(None),
            (Contents::Hosts, Some(name)) => Ok(t
                .root
                .host(name)
                .map(|_| Self::variables(Home::of_host(name.into()), false).into())),
            (Contents::Variables { has_hostvars: true, .. }, Some("hostvars")) => {
                Ok(Some(Self::hosts().into()))
            }
            (Contents::Variables { home, .. }, Some(name)) => {
                t.at_home(home, |t| t.find_variable(name))
            }
        }
    }

    pub(super) fn all(&self, t: &Templar<'_>) -> Result<Vec<(Value, Object)>> {
        let entry = |key| self.get(&key, t).transpose().map(|found| found.map(|it| (key, it)));
        self.keys(t)?.into_iter().filter_map(entry).collect()
    }

    /// Changes the mapping for all who hold it. The variable behind a view is not touched.
    pub(crate) fn change<T>(
        &self,
        t: &Templar<'_>,
        change: impl FnOnce(&mut Entries) -> T,
    ) -> Result<T> {
        if let Contents::Own(entries) = &mut *self.0.borrow_mut() {
            return Ok(change(entries));
        }
        let mut entries = self.all(t)?.into_iter().collect();
        let result = change(&mut entries);
        self.0.replace(Contents::Own(entries));
        Ok(result)
    }

    /// Each entry, through `peek` if it is an object already.
    pub(super) fn peek(&self, most: usize, mut peek: impl FnMut(&Object) -> Value) -> Value {
        let map: Map = match &*self.0.borrow() {
            Contents::View(view) if view.values.len() > most => {
                return understudy_value::Data::Map(view.values.clone()).into();
            }
            Contents::View(view) => (view.values.iter().enumerate())
                .map(|(at, (key, raw))| {
                    (key, view.opened(at).map_or_else(|| raw.clone(), |it| peek(&it)))
                })
                .collect(),
            Contents::Own(entries) => {
                entries.iter().take(most).map(|(key, it)| (key, peek(it))).collect()
            }
            Contents::Hosts => return "<the variables of every host>".into(),
            Contents::Variables { .. } => return "<the variables of a host>".into(),
        };
        map.into()
    }
}

impl Drop for Dict {
    fn drop(&mut self) {
        if let Contents::Own(entries) = self.0.get_mut() {
            release(std::mem::take(entries));
        }
    }
}
