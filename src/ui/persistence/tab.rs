//! The scenarios that one tab has opened, and the stored copy that each may write to.
//!
//! A copy is overwritten only by a scenario that was read from, or last wrote, that very version of it. If another
//! tab has edited it since, the next edit here goes to a new copy, and both are kept. Nothing is removed to make room.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Storage, StoredCopy, fragments};
use crate::ui::document::DocumentId;

const KEY_PREFIX: &str = "headroom.open.";

/// The latest state of a scenario in this tab. An entry in the browser's history may have an older address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenScenario {
    pub id: DocumentId,
    pub fragment: String,
    title: String,
    /// The name and version of the stored copy that it last read or wrote.
    stored_as: Option<(String, u64)>,
    /// When it was last edited, if local storage does not have that edit.
    unsaved_ms: Option<u64>,
}

impl OpenScenario {
    fn of_copy(id: DocumentId, copy: StoredCopy) -> Self {
        let stored_as = Some((copy.name, copy.changed_ms));
        Self { id, fragment: copy.fragment, title: copy.title, stored_as, unsaved_ms: None }
    }

    /// Whether the user has ever changed it.
    pub fn is_own(&self) -> bool {
        self.stored_as.is_some() || self.is_unsaved()
    }

    pub fn is_unsaved(&self) -> bool {
        self.unsaved_ms.is_some()
    }

    fn is_stored_as(&self, copy: &StoredCopy) -> bool {
        self.stored_as
            .as_ref()
            .is_some_and(|(name, version)| *name == copy.name && *version == copy.changed_ms)
    }
}

/// A line in the list of recent work.
#[derive(Clone, Debug, PartialEq)]
pub struct RecentEntry {
    pub title: String,
    pub fragment: String,
    pub changed_ms: u64,
    /// The scenario in this tab, if it has edits that could not be stored.
    pub unsaved: Option<DocumentId>,
    /// The name of its stored copy.
    stored_as: Option<String>,
}

pub struct Tab<S> {
    local: S,
    session: S,
    open: BTreeMap<DocumentId, OpenScenario>,
}

impl<S: Storage> Tab<S> {
    /// After a reload, `session` has the scenarios that were open before it.
    pub fn new(local: S, session: S) -> Self {
        let keys = session.keys().into_iter().filter(|key| key.starts_with(KEY_PREFIX));
        let open = keys.filter_map(|key| serde_json::from_str::<OpenScenario>(&session.get(&key)?).ok());
        Self { open: open.map(|open| (open.id, open)).collect(), local, session }
    }

    pub fn get(&self, id: DocumentId) -> Option<&OpenScenario> {
        self.open.get(&id)
    }

    /// The scenario that an entry of the browser's history stands for: the one with the entry's `id`, or else
    /// the one that the entry's `fragment` is the latest state of, or else a new one with `new_id`.
    pub fn resolve(&self, id: Option<DocumentId>, fragment: &str, new_id: DocumentId) -> OpenScenario {
        if let Some(open) = id.and_then(|id| self.get(id)) {
            return open.clone();
        }
        let id = id.unwrap_or(new_id);
        let is_at = |stored: &str| stored == fragment || fragments::address(stored) == fragment;
        let copies = StoredCopy::read_all(&self.local).into_iter().filter(|copy| is_at(&copy.fragment));
        let copy = copies.min_by_key(|copy| Reverse(copy.changed_ms));
        let is_it = |open: &&OpenScenario| match &copy {
            Some(copy) if !open.is_unsaved() => open.is_stored_as(copy),
            _ => is_at(&open.fragment),
        };
        match (self.open.values().find(is_it), copy) {
            (Some(open), _) => open.clone(),
            (None, Some(copy)) => OpenScenario::of_copy(id, copy),
            (None, None) => OpenScenario { id, fragment: fragment.to_owned(), ..OpenScenario::default() },
        }
    }

    /// The same scenario as it is in local storage now, which may be after another tab's edits.
    pub fn as_stored(&self, open: &OpenScenario) -> Option<OpenScenario> {
        let copy = StoredCopy::read(&self.local, &open.stored_as.as_ref()?.0)?;
        Some(OpenScenario::of_copy(open.id, copy))
    }

    /// Adds a scenario to those that are open, or brings it up to date.
    pub fn insert(&mut self, open: OpenScenario) {
        let key = format!("{KEY_PREFIX}{}", open.id);
        // An outdated record would win over the address after a reload.
        if !self.session.set(&key, &serde_json::to_string(&open).expect("its keys are strings")) {
            self.session.remove(&key);
        }
        self.open.insert(open.id, open);
    }

    /// Notes a scenario's new address, and the time of the edit if more than the view has changed.
    /// An edit is unsaved until [`Tab::store`] succeeds.
    pub fn update(&mut self, id: DocumentId, fragment: String, title: String, edited_ms: Option<u64>) {
        let before = self.open.remove(&id).unwrap_or_default();
        self.insert(OpenScenario {
            id,
            fragment,
            title,
            unsaved_ms: edited_ms.or(before.unsaved_ms),
            ..before
        });
    }

    /// Writes a scenario's stored copy. One that was never edited has none, and a change of view never makes one.
    pub fn store(&mut self, id: DocumentId) {
        let Some(open) = self.get(id) else { return };
        let (name, changed_ms) = match (self.own_copy(open), open.unsaved_ms) {
            (Some(copy), Some(edited_ms)) => (copy.name, edited_ms.max(copy.changed_ms + 1)),
            (Some(copy), None) => (copy.name, copy.changed_ms),
            (None, Some(edited_ms)) => (self.unused_name(id), edited_ms),
            (None, None) => return,
        };
        let copy =
            StoredCopy { name, changed_ms, fragment: open.fragment.clone(), title: open.title.clone() };
        if copy.write(&self.local) {
            self.insert(OpenScenario::of_copy(id, copy));
        }
    }

    /// A duplicated tab has the same ids, and a scenario gets a second copy if another tab edits its first.
    fn unused_name(&self, id: DocumentId) -> String {
        let mut names = (1u32..).map(|number| format!("{id}-{number}"));
        names.find(|name| StoredCopy::read(&self.local, name).is_none()).expect("storage is finite")
    }

    /// A scenario's stored copy, unless that was removed or another tab has edited it.
    pub fn own_copy(&self, open: &OpenScenario) -> Option<StoredCopy> {
        StoredCopy::read(&self.local, &open.stored_as.as_ref()?.0).filter(|copy| open.is_stored_as(copy))
    }

    /// The scenarios with edits that only this tab has.
    pub fn unsaved(&self) -> Vec<DocumentId> {
        self.open.values().filter(|open| open.is_unsaved()).map(|open| open.id).collect()
    }

    /// All that the user has changed, newest first: the stored copies, and what only this tab has.
    pub fn recent(&self) -> Vec<RecentEntry> {
        let mut copies = StoredCopy::read_all(&self.local);
        let mut entries = Vec::new();
        for open in self.open.values() {
            let Some(changed_ms) = open.unsaved_ms else { continue };
            let outdated = copies.iter().position(|copy| open.is_stored_as(copy));
            entries.push(RecentEntry {
                title: open.title.clone(),
                fragment: open.fragment.clone(),
                changed_ms,
                unsaved: Some(open.id),
                stored_as: outdated.map(|index| copies.swap_remove(index).name),
            });
        }
        entries.extend(copies.into_iter().map(|StoredCopy { name, changed_ms, fragment, title }| {
            RecentEntry { title, fragment, changed_ms, unsaved: None, stored_as: Some(name) }
        }));
        entries.sort_by_key(|entry| Reverse(entry.changed_ms));
        entries
    }

    /// Removes recent work from both storages. If it is open it stays so, and is stored again when it is next edited.
    pub fn remove(&mut self, entry: &RecentEntry) {
        let is_it = |open: &OpenScenario| {
            let name = open.stored_as.as_ref().map(|(name, _)| name);
            entry.unsaved == Some(open.id)
                || (!open.is_unsaved() && name.is_some() && name == entry.stored_as.as_ref())
        };
        for (id, _) in self.open.extract_if(.., |_, open| is_it(open)) {
            self.session.remove(&format!("{KEY_PREFIX}{id}"));
        }
        entry.stored_as.iter().for_each(|name| StoredCopy::remove(&self.local, name));
    }

    /// Whether a stored copy or an open scenario has this fragment.
    pub fn refers_to(&self, fragment: &str) -> bool {
        self.open.values().any(|open| open.fragment == fragment)
            || StoredCopy::read_all(&self.local).iter().any(|copy| copy.fragment == fragment)
    }
}
