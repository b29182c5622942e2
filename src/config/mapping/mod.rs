//! The rules that choose a queue for an app. Agrees with Hadoop's `CSMappingPlacementRule`.

mod apply;
mod parse;
mod target;

pub use apply::Applicant;

/// The mapping rules, of either format, in the order in which they are tried.
#[derive(Clone, Debug, Default)]
pub struct Mappings {
    rules: Vec<Rule>,
    /// Whether they also apply to an app that names a queue other than `default`.
    overrides: bool,
}

#[derive(Clone, Debug)]
struct Rule {
    /// The property that holds it.
    key: &'static str,
    matcher: Matcher,
    action: Action,
    fallback: Fallback,
}

#[derive(Clone, Debug)]
enum Matcher {
    Everyone,
    User(String),
    Group(String),
    App(String),
}

#[derive(Clone, Debug)]
enum Action {
    /// Each name in `path` may be a variable, such as `%user`.
    Place {
        path: String,
        create: bool,
    },
    Reject,
    SetDefault(String),
}

/// What happens when a rule matches, but its queue is no leaf and cannot be created.
#[derive(Clone, Copy, Debug)]
enum Fallback {
    Skip,
    Reject,
    Default,
}

const VARIABLES: [&str; 6] =
    ["%secondary_group", "%primary_group", "%application", "%specified", "%default", "%user"];

impl Mappings {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }
}
