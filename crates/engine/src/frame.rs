//! Where a host stands among the blocks, which decides what a failure leaves it to run.

use std::iter;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// One section of a block, or the tasks of a file or a role.
#[derive(Default)]
pub(crate) struct Frame {
    outer: Option<Arc<Frame>>,
    ahead: Ahead,
    /// Whichever section this is.
    block_has_rescue: bool,
    /// The walk has left it. A host that has taken no task since still stands in it.
    is_closed: AtomicBool,
}

/// The sections of its own block that follow a failure in a frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ahead {
    pub(crate) rescue: bool,
    pub(crate) always: bool,
}

impl Frame {
    pub(crate) fn inner(self: &Arc<Self>, ahead: Ahead, block_has_rescue: bool) -> Arc<Self> {
        Arc::new(Self { outer: Some(self.clone()), ahead, block_has_rescue, ..Self::default() })
    }

    pub(crate) fn is_top(&self) -> bool {
        self.outer.is_none()
    }

    pub(crate) fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    pub(crate) fn leads_to_rescue(&self) -> bool {
        self.outwards().any(|frame| frame.ahead.rescue)
    }

    pub(crate) fn leads_anywhere(&self) -> bool {
        self.outwards().any(|frame| frame.ahead.rescue || frame.ahead.always)
    }

    pub(crate) fn top_block_has_rescue(&self) -> bool {
        self.outwards().filter(|it| !it.is_top()).last().is_some_and(|it| it.block_has_rescue)
    }

    fn outwards(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |frame| frame.outer.as_deref())
    }
}

/// The frame of the last task that a host took, and how often it has been failed since.
///
/// Another host's fatal failure can fail it more than once. Each failure after the first makes it
/// pass over one more section of that frame's block.
#[derive(Clone, Default)]
pub(crate) struct Position {
    pub(crate) frame: Arc<Frame>,
    pub(crate) failures: u8,
}

impl Position {
    pub(crate) fn is_within(&self, frame: &Frame) -> bool {
        self.frame.outwards().any(|outer| std::ptr::eq(outer, frame))
    }

    pub(crate) fn passes_rescue_after(&self, frame: &Arc<Frame>) -> bool {
        Arc::ptr_eq(&self.frame, frame) && self.failures > 1
    }

    pub(crate) fn passes_always_after(&self, frame: &Arc<Frame>) -> bool {
        Arc::ptr_eq(&self.frame, frame) && self.failures > 1 + u8::from(frame.ahead.rescue)
    }

    /// Whether its failure leads to a `rescue` that the other hosts have left behind.
    pub(crate) fn has_missed_a_rescue(&self) -> bool {
        let closed = self.frame.outwards().take_while(|it| it.is_closed.load(Ordering::Relaxed));
        closed.skip(usize::from(self.failures > 1)).any(|frame| frame.ahead.rescue)
    }
}
