//! A scenario in local storage, where it outlives its tab. The value is the time, the fragment and the title,
//! with spaces between.

use super::Storage;

const KEY_PREFIX: &str = "headroom.work.";

#[derive(Clone, Debug, PartialEq)]
pub struct StoredCopy {
    /// What follows the prefix of its key. Any text will do.
    pub name: String,
    /// When it was last edited, in milliseconds since 1970. It grows with each edit, so it also serves as a version.
    pub changed_ms: u64,
    /// The fragment of the address that opens it, or a pair of [`fragments`](super::fragments).
    pub fragment: String,
    pub title: String,
}

impl StoredCopy {
    pub fn read(storage: &impl Storage, name: &str) -> Option<Self> {
        let text = storage.get(&key(name))?;
        let mut parts = text.splitn(3, ' ');
        Some(Self {
            name: name.to_owned(),
            changed_ms: parts.next()?.parse().ok()?,
            fragment: parts.next()?.to_owned(),
            title: parts.next()?.to_owned(),
        })
    }

    pub fn read_all(storage: &impl Storage) -> Vec<Self> {
        storage.keys().iter().filter_map(|key| Self::read(storage, key.strip_prefix(KEY_PREFIX)?)).collect()
    }

    /// False if the storage is full or blocked.
    pub fn write(&self, storage: &impl Storage) -> bool {
        storage.set(&key(&self.name), &format!("{} {} {}", self.changed_ms, self.fragment, self.title))
    }

    pub fn remove(storage: &impl Storage, name: &str) {
        storage.remove(&key(name));
    }
}

fn key(name: &str) -> String {
    [KEY_PREFIX, name].concat()
}
