//! Redirections, here-documents and process substitution.

use brush_parser::ast::{
    IoFileRedirectKind as Kind, IoFileRedirectTarget as Target, IoRedirect,
    ProcessSubstitutionKind, SubshellCommand,
};
use understudy_system::{Errno, Error, Machine};

use super::{Flow, Shell, Stop, unsupported};
use crate::streams::{Stream, descriptor_named};

impl Shell<'_> {
    /// If a redirection fails, `work` is not done.
    pub(super) fn redirected<'r>(
        &mut self,
        redirects: impl Iterator<Item = &'r IoRedirect>,
        work: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let mut redirects = redirects.peekable();
        if redirects.peek().is_none() {
            return work(self);
        }
        let outer = self.streams.clone();
        let outcome = match redirects.try_for_each(|redirect| self.redirect(redirect)) {
            Ok(()) => work(self),
            Err(Stop::Failed(Error::Os { .. })) => Ok(self.by_dialect(2, 1)),
            Err(stop) => Err(stop),
        };
        self.streams = outer;
        outcome
    }

    fn redirect(&mut self, redirect: &IoRedirect) -> Flow<()> {
        let (descriptor, stream) = match redirect {
            IoRedirect::File(descriptor, kind, target) => {
                let reads = matches!(kind, Kind::Read | Kind::DuplicateInput);
                (descriptor.unwrap_or(i32::from(!reads)), self.open_target(kind, target)?)
            }
            IoRedirect::HereDocument(descriptor, document) => {
                let text = match document.requires_expansion {
                    true => self.expand_document(&document.doc.value)?,
                    false => document.doc.value.clone(),
                };
                (descriptor.unwrap_or(0), Stream::pipe(text))
            }
            IoRedirect::HereString(descriptor, word) => {
                (descriptor.unwrap_or(0), Stream::pipe(self.expand_whole(&word.value)?.text + "\n"))
            }
            IoRedirect::OutputAndError(word, appends) => {
                let path = self.expand_whole(&word.value)?.text;
                let stream =
                    self.open(if *appends { &Kind::Append } else { &Kind::Write }, &path)?;
                self.streams.0.insert(2, stream.clone());
                (1, stream)
            }
        };
        self.streams.0.insert(descriptor, stream);
        Ok(())
    }

    fn open_target(&mut self, kind: &Kind, target: &Target) -> Flow<Stream> {
        match target {
            Target::Fd(descriptor) => Ok(self.streams.get(*descriptor)),
            Target::Filename(word) => {
                let path = self.expand_whole(&word.value)?.text;
                self.open(kind, &path)
            }
            Target::Duplicate(word) => match self.expand_whole(&word.value)?.text.as_str() {
                "-" => Ok(Stream::pipe([])),
                text => match text.parse() {
                    Ok(descriptor) if self.streams.0.contains_key(&descriptor) => {
                        Ok(self.streams.get(descriptor))
                    }
                    _ => unsupported(&format!("`>&{text}`")),
                },
            },
            Target::ProcessSubstitution(kind, inner) => self.substitute_process(kind, inner),
        }
    }

    fn open(&mut self, kind: &Kind, path: &str) -> Flow<Stream> {
        if let Some(descriptor) = descriptor_named(path) {
            return Ok(self.streams.get(descriptor));
        }
        let opened = match kind {
            _ if path.starts_with("/dev/")
                && path != "/dev/null"
                && !path.starts_with("/dev/shm") =>
            {
                return unsupported(&format!("the device {path}"));
            }
            Kind::Read => self.session.read(path).map(Stream::pipe),
            Kind::Write | Kind::Clobber | Kind::Append => {
                let keep = matches!(kind, Kind::Append);
                self.session
                    .change(|files, by| files.open_for_writing(by, path, keep))
                    .map(Stream::File)
            }
            _ => return unsupported(&format!("the redirection `{kind}`")),
        };
        if let Err(Error::Os { errno, .. }) = &opened {
            let verb = if matches!(kind, Kind::Read) { "open" } else { "create" };
            self.complain(&self.cannot(verb, path, *errno))?;
        }
        Ok(opened?)
    }

    pub(super) fn cannot(&self, verb: &str, path: &str, errno: Errno) -> String {
        match (errno, verb) {
            _ if self.state.is_bash => format!("{path}: {errno}"),
            (Errno::NotFound | Errno::NotADirectory, "create") => {
                format!("cannot create {path}: Directory nonexistent")
            }
            (Errno::NotFound | Errno::NotADirectory, _) => {
                format!("cannot {verb} {path}: No such file")
            }
            _ => format!("cannot {verb} {path}: {errno}"),
        }
    }

    pub(super) fn substitute_process(
        &mut self,
        kind: &ProcessSubstitutionKind,
        inner: &SubshellCommand,
    ) -> Flow<Stream> {
        if matches!(kind, ProcessSubstitutionKind::Write) {
            return unsupported("`>(...)`");
        }
        let output = Stream::pipe([]);
        self.subshell(self.streams.with(1, output.clone()), |shell| shell.run_list(&inner.list))?;
        Ok(output)
    }
}
