//! The common IP address filters of `ansible.utils`.

use super::Family;

pub(super) const FILTERS: Family = &[];
