//! One setting that an export changes.

pub struct Change {
    pub key: String,
    /// The name of its file without the ending, or of its classification.
    pub file: String,
    /// The pool whose nodes it is for, unless it is for the whole cluster.
    pub pool: Option<String>,
    /// `None` where the key is not set.
    pub before: Option<String>,
    pub after: Option<String>,
    /// Whether `before` is only what the import assumed.
    pub was_assumed: bool,
    /// What makes it take effect, as it reads after "needs".
    pub needs: &'static str,
}
