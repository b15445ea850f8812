//! The arguments of a call, and binding them to parameters as Python does.

use super::Object;
use crate::error::fail;
use crate::notes::Taint;
use crate::syntax::Name;
use crate::{Error, Result};

#[derive(Clone, Default)]
pub(crate) struct Args {
    pub(crate) positional: Vec<Object>,
    pub(crate) named: Vec<(Name, Object)>,
}

/// One parameter, and what was passed for it.
#[derive(Clone, Copy)]
pub(crate) struct Arg<'a> {
    name: &'static str,
    pub(crate) value: Option<&'a Object>,
}

impl Args {
    pub(crate) fn all(&self) -> impl Iterator<Item = &Object> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }

    pub(crate) fn taint(&self) -> Taint {
        self.all().fold(Taint::default(), |taint, argument| taint.and(argument.taint()))
    }

    pub(crate) fn bind<const N: usize>(&self, names: [&'static str; N]) -> Result<[Arg<'_>; N]> {
        let mut bound = names.map(|name| Arg { name, value: None });
        self.fill(&self.positional, &mut bound)?;
        Ok(bound)
    }

    /// For parameters that follow `*args`.
    pub(crate) fn bind_named<const N: usize>(
        &self,
        names: [&'static str; N],
    ) -> Result<[Arg<'_>; N]> {
        let mut bound = names.map(|name| Arg { name, value: None });
        self.fill(&[], &mut bound)?;
        Ok(bound)
    }

    pub(crate) fn none(&self) -> Result<()> {
        self.fill(&self.positional, &mut [])
    }

    pub(crate) fn one(&self, name: &'static str) -> Result<&Object> {
        let [only] = self.bind([name])?;
        only.required()
    }

    pub(crate) fn only_positional(&self) -> Result<&[Object]> {
        self.fill(&[], &mut []).map(|()| self.positional.as_slice())
    }

    fn fill<'a>(&'a self, positional: &'a [Object], bound: &mut [Arg<'a>]) -> Result<()> {
        if positional.len() > bound.len() {
            fail!(
                "it takes at most {} argument(s), and {} were given",
                bound.len(),
                positional.len()
            );
        }
        for (parameter, value) in bound.iter_mut().zip(positional) {
            parameter.value = Some(value);
        }
        for (name, value) in &self.named {
            let Some(parameter) = bound.iter_mut().find(|parameter| *parameter.name == **name)
            else {
                let error = Error::new(format!("got an unexpected keyword argument '{name}'"));
                return Err(error.suggesting(name, bound.iter().map(|parameter| parameter.name)));
            };
            if parameter.value.replace(value).is_some() {
                fail!("got multiple values for argument '{name}'");
            }
        }
        Ok(())
    }
}

impl<'a> Arg<'a> {
    /// Passed, and not `None`.
    pub(crate) fn given(self) -> Option<&'a Object> {
        self.value.filter(|value| !value.is_none())
    }

    pub(crate) fn required(self) -> Result<&'a Object> {
        self.value
            .ok_or_else(|| Error::new(format!("missing the required argument '{}'", self.name)))
    }

    pub(crate) fn or(self, default: impl Into<Object>) -> Object {
        self.value.cloned().unwrap_or_else(|| default.into())
    }

    pub(crate) fn flag(self) -> bool {
        self.flag_or(false)
    }

    pub(crate) fn flag_or(self, default: bool) -> bool {
        self.value.map_or(default, Object::is_truthy)
    }

    pub(crate) fn int(self) -> Result<i64> {
        self.required()?.integer()
    }

    pub(crate) fn int_or(self, default: i64) -> Result<i64> {
        self.value.map_or(Ok(default), Object::integer)
    }

    pub(crate) fn optional_int(self) -> Result<Option<i64>> {
        self.given().map(Object::integer).transpose()
    }

    pub(crate) fn text(self) -> Result<&'a str> {
        self.required()?.text()
    }

    pub(crate) fn text_or(self, default: &'a str) -> Result<&'a str> {
        self.value.map_or(Ok(default), Object::text)
    }

    pub(crate) fn optional_text(self) -> Result<Option<&'a str>> {
        self.given().map(Object::text).transpose()
    }
}
