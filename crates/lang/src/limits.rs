//! The bounds that stop a runaway template.

use std::any::Any;
use std::cell::{Cell, RefCell};

use crate::{Error, ErrorKind, Result, Templar};

/// One unit is about eight bytes allocated, or eight nanoseconds of work.
pub(crate) const FUEL: usize = 100_000_000;
/// The cost of one operation, and of one item in a new container.
pub(crate) const STEP: usize = 12;
const ITEM: usize = 5;
/// The cost of starting on the template in a variable.
pub(crate) const VARIABLE: usize = 6 * STEP;
/// Nested expressions, statements, calls and variables, all told.
const MAX_DEPTH: usize = 400;
const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_ITEMS: usize = 2_000_000;
pub(crate) const MAX_INTEGER_BITS: u64 = 16_384;

/// One level of nesting, left when this is dropped.
pub(crate) struct Level<'a>(&'a Cell<usize>);

impl Drop for Level<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

impl Templar<'_> {
    pub(crate) fn descend(&self) -> Result<Level<'_>> {
        self.spend(STEP)?;
        let depth = &self.state.depth;
        if depth.get() >= MAX_DEPTH {
            return Err(exceeded(format_args!("nests more than {MAX_DEPTH} levels deep"))
                .with_help("look for a macro, an include or a value that contains itself"));
        }
        depth.set(depth.get() + 1);
        Ok(Level(depth))
    }

    pub(crate) fn spend(&self, cost: usize) -> Result<()> {
        let left = self.state.fuel.get().saturating_sub(cost);
        self.state.fuel.set(left);
        if left == 0 {
            return Err(exceeded("takes too much work")
                .with_help("look for loops within loops, or for a value that keeps doubling"));
        }
        Ok(())
    }

    /// Pays for a text, before it is built if a small input can make it large.
    pub(crate) fn afford_text(&self, bytes: usize) -> Result<()> {
        check_text(bytes)?;
        self.spend(bytes / 8)
    }

    pub(crate) fn afford_items(&self, count: usize) -> Result<()> {
        if count > MAX_ITEMS {
            return Err(exceeded(format_args!("builds a list of more than {MAX_ITEMS} items")));
        }
        self.spend(count * ITEM)
    }
}

/// For a text that is still growing.
pub(crate) fn check_text(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT_BYTES {
        return Err(exceeded(format_args!("builds more than {} MB of text", MAX_TEXT_BYTES >> 20)));
    }
    Ok(())
}

/// A count from a template. A negative one is nothing, and a huge one is left to the limits.
pub(crate) fn count(number: i64) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}

pub(crate) fn exceeded(what: impl std::fmt::Display) -> Error {
    Error::of(ErrorKind::Limit, format!("The template {what}."))
}

thread_local! {
    static RELEASING: Cell<usize> = const { Cell::new(0) };
    static POSTPONED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Drops a container's contents in bounded stack space, as a loop can nest lists a million deep.
pub(crate) fn release<T: 'static>(contents: T) {
    let depth = RELEASING.get();
    if depth > 32 {
        return POSTPONED.with_borrow_mut(|queue| queue.push(Box::new(contents)));
    }
    RELEASING.set(depth + 1);
    drop(contents);
    while depth == 0
        && let Some(next) = POSTPONED.with_borrow_mut(Vec::pop)
    {
        drop(next);
    }
    RELEASING.set(depth);
}
