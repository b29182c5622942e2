//! The files of an import, before and after they are read.

use super::part::Part;
use crate::scenario::Problem;

/// A file, or pasted text.
#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// One file, after any archive that held it has been opened.
pub(super) enum Member {
    /// It waits for its reader, which may need other files beside it.
    Held(Input),
    Read(String, Result<Box<Part>, Problem>),
}

impl Member {
    /// A file whose content is counted with another's.
    pub fn of_format(name: &str, format: &'static str) -> Self {
        Self::Read(name.to_owned(), Ok(Box::new(Part { format, is_history: true, ..Part::default() })))
    }

    pub fn set(&mut self, read: Result<Part, Problem>) {
        if let Self::Read(_, part) = self {
            *part = read.map(Box::new);
        }
    }
}

pub(super) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
