//! The shell's variables, and the environment that it hands to programs.

use std::rc::Rc;

use super::{Flow, Setting, Shell};

#[derive(Clone, Default)]
pub(super) struct Variable {
    /// One for a plain variable, and none if it is declared but not set.
    pub values: Rc<Vec<String>>,
    pub exported: bool,
    pub readonly: bool,
}

impl Shell<'_> {
    pub(super) fn import_environment(&mut self) {
        let identity = &self.session.identity;
        let (uid, folder) = (identity.uid.to_string(), identity.current_dir.clone());
        for (name, value) in
            identity.environment.clone().into_iter().chain([("PWD".into(), folder)])
        {
            let variable =
                Variable { values: Rc::new(vec![value]), exported: true, readonly: false };
            self.state.variables.insert(name, variable);
        }
        self.set_array("IFS", vec![" \t\n".to_owned()]);
        if self.state.is_bash {
            self.set_array("UID", vec![uid.clone()]);
            self.set_array("EUID", vec![uid]);
        }
    }

    pub(super) fn export_environment(&mut self) {
        let exported = self.state.variables.iter().filter(|(_, variable)| variable.exported);
        self.session.identity.environment = exported
            .filter_map(|(name, variable)| Some((name.clone(), variable.values.first()?.clone())))
            .collect();
    }

    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.array(name).first().map(String::as_str)
    }

    pub(super) fn array(&self, name: &str) -> &[String] {
        self.state.variables.get(name).map_or(&[], |variable| &variable.values)
    }

    pub(super) fn assign(&mut self, name: &str, value: String) -> Flow<()> {
        let exports = self.is_set(Setting::ExportAll);
        let variable = self.state.variables.entry(name.to_owned()).or_default();
        if variable.readonly {
            return self.abort(&format!(
                "{name}: {}",
                self.by_dialect("is read only", "readonly variable")
            ));
        }
        variable.exported |= exports;
        variable.values = Rc::new(vec![value]);
        Ok(())
    }

    pub(super) fn set_array(&mut self, name: &str, values: Vec<String>) {
        self.state.variables.entry(name.to_owned()).or_default().values = Rc::new(values);
    }

    /// Puts back variables that were hidden for a while.
    pub(super) fn reveal(&mut self, hidden: Vec<(String, Option<Variable>)>) {
        for (name, variable) in hidden.into_iter().rev() {
            match variable {
                Some(variable) => self.state.variables.insert(name, variable),
                None => self.state.variables.remove(&name),
            };
        }
    }

    pub(super) fn separators(&self) -> String {
        self.variable("IFS").unwrap_or(" \t\n").to_owned()
    }
}
