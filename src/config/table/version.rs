//! Lines of Hadoop releases.

use std::fmt;

/// A line of releases, such as 3.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

impl Version {
    /// Stands for "every version that people still run".
    pub const OLDEST: Self = Self { major: 0, minor: 0 };

    /// Reads `3.3`, `3.3.6` or a vendor's `2.7.3.2.6.5.0-292`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.trim().split(['.', '-']).map(|part| part.parse().ok());
        Some(Self { major: numbers.next()??, minor: numbers.next()?? })
    }

    /// Whether this line has what came with `since`. 3.0 was cut before 2.10, and has only what 2.9 has.
    pub fn has(self, since: Self) -> bool {
        self >= since && ((self.major, self.minor), (since.major, since.minor)) != ((3, 0), (2, 10))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
