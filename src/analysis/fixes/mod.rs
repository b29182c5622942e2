//! Changes that help, found by running them.
//!
//! What holds an app suggests [`lever::Lever`]s: settings with a ladder of values. The search climbs each,
//! and measures every rung that it tries against the scenario as it is.

mod for_ends;
mod for_goal;
mod for_kills;
mod for_limits;
mod for_refusal;
mod for_room;
mod lever;
mod measure;
mod requests;
mod search;
mod trial;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use search::Search;

use crate::scenario::{Place, Problem, PropertyEdits, Scenario, Seconds, setting};
use crate::scheduler::PartitionId;

/// The nodes without a label, and so also the keys that name none.
const PLAIN: PartitionId = PartitionId::UNLABELLED;

/// What a fix should achieve. For a configuration that Hadoop refuses, that is first of all to load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// The app whose trouble in second `at_s` suggests what to try.
    pub app: String,
    pub at_s: Seconds,
    /// The queue whose apps should gain together. Without one, the app alone should.
    pub queue: Option<String>,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aim {
    /// That apps start and finish sooner, or get more done.
    #[default]
    Progress,
    /// The same, by less rounding.
    Rounding,
    /// That vcores are counted.
    Vcores,
}

impl Goal {
    pub fn for_app(name: &str, at_s: Seconds) -> Self {
        Self { app: name.to_owned(), at_s, ..Self::default() }
    }
}

/// How far a fix goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// The least change of its kind that gains all that the kind can, or half where only the largest gains all.
    Smallest,
    /// It lifts the limit, for heavier work too.
    ForGood,
    /// It is not a setting of the cluster, but changes its nodes or what apps ask for.
    Elsewhere,
}

impl Reach {
    pub fn title(self) -> &'static str {
        match self {
            Self::Smallest => "Smallest change",
            Self::ForGood => "For good",
            Self::Elsewhere => "Not a setting",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub reach: Reach,
    /// By a property's key, or by the path of a scenario's field.
    pub edits: PropertyEdits,
    pub gain: String,
    /// What other apps lose by it.
    pub cost: String,
    /// What holds the app once it is made.
    pub next: String,
}

/// What a search has found so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fixes {
    /// Best first.
    pub fixes: Vec<Fix>,
    pub runs: u32,
    pub is_done: bool,
    /// What the reader must know: that no setting helps, or that the search was cut short.
    pub notes: Vec<String>,
}

/// Makes `edits` in a scenario.
pub fn apply(scenario: &mut Scenario, edits: &PropertyEdits) -> Result<(), Problem> {
    edits.iter().try_for_each(|(name, value)| {
        setting::set(scenario, name, &value.clone().map_or(Value::Null, Value::String))
    })
}

/// Whether an edit's name is the key of one of the cluster's properties.
pub fn is_property(name: &str) -> bool {
    matches!(setting::place(name), Place::Property(_))
}
