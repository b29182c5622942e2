//! Numbers the names that several things have.

use std::collections::{BTreeMap, BTreeSet};

/// The names that are taken.
#[derive(Default)]
pub(super) struct Names {
    taken: BTreeSet<String>,
    repeats: BTreeMap<String, usize>,
}

impl Names {
    /// Numbers a name that is taken, from 2.
    pub fn make_unique(&mut self, name: &mut String, separator: &str) {
        let stem = name.clone();
        while !self.taken.insert(name.clone()) {
            let repeats = self.repeats.entry(stem.clone()).or_insert(1);
            *repeats += 1;
            *name = format!("{stem}{separator}{repeats}");
        }
    }
}
