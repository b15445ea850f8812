//! One template using another: `include`, `import`, `extends` and blocks.

use std::rc::Rc;

use itertools::Itertools;
use understudy_text::path;
use understudy_value::FileName;
use understudy_value::yaml::MAX_BYTES;

use super::{Frame, Output, Render};
use crate::error::fail;
use crate::object::{Object, Special};
use crate::syntax::{Block, Dialect, Expr, Name, Origin, Source, Statement};
use crate::{Error, Result};

impl Render<'_> {
    /// Renders a whole file in its outermost frame, and then the file that it extends.
    pub(super) fn file(&self, out: &mut Output) -> Result<()> {
        let _level = self.t.descend()?;
        let template = &self.source.template;
        let blocks = template.blocks.iter().map(|block| (block.clone(), self.source.clone()));
        self.frame.with_inheritance(|it| it.blocks.extend(blocks));
        for statement in &template.body {
            // After `extends`, only definitions count.
            let is_child = self.frame.with_inheritance(|it| it.parent.is_some());
            if !is_child {
                self.statements(std::slice::from_ref(statement), out)?;
            } else if !matches!(statement, Statement::Print(_) | Statement::Block(_)) {
                self.statements(std::slice::from_ref(statement), &mut Output::default())?;
            }
        }
        match self.frame.with_inheritance(|it| it.parent.take()) {
            Some(parent) => Render { source: &parent, ..*self }.file(out),
            None => Ok(()),
        }
    }

    pub(super) fn extend(&self, file: &Expr) -> Result<()> {
        let parent = self.require(file)?;
        if self.frame.with_inheritance(|it| it.parent.replace(parent)).is_some() {
            return Err(Error::new("extended multiple times").at(self.source.span_of(file)));
        }
        Ok(())
    }

    pub(super) fn place_block(&self, block: &Block, out: &mut Output) -> Result<()> {
        self.block(
            if block.is_scoped { self.frame } else { self.frame.file() },
            &block.name,
            0,
            out,
        )
    }

    /// Renders the most derived block of a name, after passing over `skipped` of them.
    pub(super) fn block(
        &self,
        frame: &Rc<Frame>,
        name: &Name,
        skipped: usize,
        out: &mut Output,
    ) -> Result<()> {
        let found = frame.with_inheritance(|it| {
            it.blocks.iter().filter(|(block, _)| block.name == *name).nth(skipped).cloned()
        });
        let Some((block, source)) = found else {
            return Err(Error::undefined(format!("there is no parent block called '{name}'.")));
        };
        if block.is_required && skipped == 0 {
            fail!("Required block '{name}' not found");
        }
        let inside = Render { source: &source, frame: &frame.child(), ..*self };
        inside
            .frame
            .set(&"super".into(), Special::Block(frame.clone(), name.clone(), skipped + 1).into());
        inside.statements(&block.body, out).map(drop)
    }

    pub(super) fn include(
        &self,
        file: &Expr,
        ignore_missing: bool,
        with_context: bool,
        out: &mut Output,
    ) -> Result<()> {
        let source = if ignore_missing { self.load(file)?.ok() } else { Some(self.require(file)?) };
        source.map_or(Ok(()), |source| self.run_file(&source, with_context, out).map(drop))
    }

    pub(super) fn import(
        &self,
        file: &Expr,
        names: &[(Option<Name>, Name)],
        with_context: bool,
    ) -> Result<()> {
        let module = self.run_file(&self.require(file)?, with_context, &mut Output::default())?;
        self.t.state.captured.borrow_mut().push(self.frame.clone());
        for (name, alias) in names {
            let value = match name {
                None => Special::Module(module.clone()).into(),
                Some(name) => module.own(name).unwrap_or_else(|| {
                    Error::undefined(format!("the template does not export the name '{name}'"))
                        .into()
                }),
            };
            self.frame.set(alias, value);
        }
        Ok(())
    }

    fn run_file(&self, source: &Source, with_context: bool, out: &mut Output) -> Result<Rc<Frame>> {
        let parent = with_context.then(|| self.frame.clone());
        let frame = Frame::of_file(parent, with_context && self.frame.sees_variables);
        Render { source, frame: &frame, ..*self }.file(out)?;
        Ok(frame)
    }

    fn require(&self, file: &Expr) -> Result<Source> {
        self.load(file)?.map_err(|missing| missing.at(self.source.span_of(file)))
    }

    /// The first of the named files that exists. The inner error says that none does.
    fn load(&self, file: &Expr) -> Result<Result<Source>> {
        let value = self.eval(file)?;
        self.run.went_by(&value);
        let names = if value.as_list().is_some() { value.members(self.t)? } else { vec![value] };
        let names: Vec<&str> = names.iter().map(Object::text).try_collect()?;
        let folders = match self.run.search_path {
            Some(folders) => folders.to_vec(),
            None => self.t.written("playbook_dir").iter().map(ToString::to_string).collect(),
        };
        for name in &names {
            if let Some(source) = self.find(name, &folders)? {
                return Ok(Ok(source));
            }
        }
        let error = Error::new(format!("The template '{}' was not found.", names.join("' or '")));
        Ok(Err(error.with_help(format!("looked in {}", folders.join(", ")))))
    }

    fn find(&self, name: &str, folders: &[String]) -> Result<Option<Source>> {
        if let Some((_, source)) =
            self.run.files.borrow().iter().find(|(known, _)| **known == *name)
        {
            return Ok(Some(source.clone()));
        }
        // As in Jinja, a name cannot leave the search path.
        if path::parts(name).any(|part| part == "..") {
            return Ok(None);
        }
        let controller = self.t.controller();
        self.t.spend(1000 * folders.len())?;
        let mut paths =
            folders.iter().map(|folder| path::absolute(folder, name.trim_start_matches('/')));
        let Some(path) = paths.find(|path| controller.is_file(path)) else { return Ok(None) };
        let unreadable =
            |cause: String| Error::new(format!("Cannot read the template {path}: {cause}"));
        if controller.entry(&path).is_some_and(|file| file.size > MAX_BYTES as u64) {
            return Err(unreadable(format!(
                "it is larger than the limit of {} MB",
                MAX_BYTES >> 20
            )));
        }
        let bytes = controller.read(&path).map_err(|error| unreadable(error.to_string()))?;
        let text = str::from_utf8(&bytes).map_err(|error| unreadable(error.to_string()))?;
        let dialect = Dialect::File(self.source.template.syntax.clone());
        let source =
            self.t.environment.compile(text.into(), dialect, Origin::File(FileName::new(&path)))?;
        self.run.files.borrow_mut().push((name.into(), source.clone()));
        Ok(Some(source))
    }
}
