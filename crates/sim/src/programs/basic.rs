//! The smallest programs.

use super::Table;

pub(super) const PROGRAMS: Table = &[("true", |_| Ok(0)), ("false", |_| Ok(1))];
