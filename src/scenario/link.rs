//! Links: `#v1.` and then deflated JSON in URL-safe base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use super::lesson::Progress;
use super::{Chart, Place, Problem, Scenario, Seconds, is_default, json, limits, units};

/// The version of the link format, which is the `1` of `#v1.`.
const VERSION: u64 = 1;
/// The longest fragment that is handed out. Firefox opens no address over 1 MiB.
pub const LONGEST_BYTES: usize = 1_000_000;

/// How the messages about a broken link end.
pub const OR_A_FILE: &str = ", or for the scenario as a file";
const CUT_OFF: &str = "This link is cut off. Ask for the whole link, or for the scenario as a file.";
const DAMAGED: &str = "This link is damaged. Ask for it again, or for the scenario as a file.";
const NEWER: &str = "This link was made by a newer version of Headroom. Reload the page to get that version.";

/// All that a link holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub scenario: Scenario,
    #[serde(default, skip_serializing_if = "is_default")]
    pub view: View,
    /// The scenario that this one is compared with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: Option<Scenario>,
    /// How far the learner is in the scenario's lesson.
    #[serde(default, skip_serializing_if = "is_default")]
    pub progress: Option<Progress>,
}

/// What the page shows of a scenario. It changes no result, so unknown fields are passed over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The second at the cursor.
    #[serde(skip_serializing_if = "is_default")]
    pub cursor_s: Option<Seconds>,
    #[serde(skip_serializing_if = "is_default")]
    pub selection: Option<Selection>,
    /// The first and last second on the time axis. Left out, the whole run.
    #[serde(skip_serializing_if = "is_default")]
    pub window_s: Option<(Seconds, Seconds)>,
    /// The name of the resource that is plotted. Left out, memory.
    #[serde(skip_serializing_if = "is_default")]
    pub resource: String,
    /// The node label that is plotted; `""` stands for the nodes without one. Left out, all nodes.
    #[serde(skip_serializing_if = "is_default")]
    pub partition: Option<String>,
    /// How allocation is stacked. Left out, as the scenario says.
    #[serde(skip_serializing_if = "is_default")]
    pub chart: Option<Chart>,
    /// What each row of apps stands for. Left out, a job where there are many, and else an app.
    #[serde(skip_serializing_if = "is_default")]
    pub grouping: Option<Grouping>,
    /// What the planner was asked. It is answered again when the link is opened.
    #[serde(skip_serializing_if = "is_default")]
    pub question: Option<Asked>,
    /// Whether the planner is shown, in place of the editors and the results.
    #[serde(skip_serializing_if = "is_default")]
    pub shows_planner: bool,
    /// Whether the scenario's lesson is being written, and so does not begin when the link is opened.
    #[serde(skip_serializing_if = "is_default")]
    pub edits_lesson: bool,
    /// The index of each leaf queue's colour, in the order they are listed. Left out, 0, 1, 2 and so on.
    #[serde(skip_serializing_if = "is_default")]
    pub colors: Vec<usize>,
}

/// A question to the planner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Asked {
    /// Such as `forecast`, `cheapest`, `sweep` or `report`.
    pub kind: String,
    /// The settings of a sweep, each with its values.
    #[serde(skip_serializing_if = "is_default")]
    pub axes: Vec<(String, Vec<String>)>,
    /// Whether it is about the pinned scenario, as when one of the answer's plans is open beside that.
    #[serde(skip_serializing_if = "is_default")]
    pub of_pinned: bool,
    /// The questions of a report.
    #[serde(skip_serializing_if = "is_default")]
    pub parts: Vec<Asked>,
}

impl Asked {
    pub fn of_kind(kind: &str) -> Self {
        Self { kind: kind.to_owned(), ..Self::default() }
    }

    pub fn report(parts: Vec<Self>) -> Self {
        Self { parts, ..Self::of_kind("report") }
    }
}

/// What the apps in one row of a chart have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    App,
    Job,
    Team,
    Queue,
}

impl Grouping {
    pub const ALL: [Self; 4] = [Self::App, Self::Job, Self::Team, Self::Queue];

    pub fn noun(self) -> &'static str {
        ["app", "job", "team", "queue"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["App", "Job", "Team", "Queue"][self as usize]
    }
}

/// The thing that is selected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    /// A queue, by its full path.
    Queue(String),
    /// An app, by its name.
    App(String),
    /// A node, by its name.
    Node(String),
    /// A kill, by its place among the run's kills.
    Kill(u32),
}

impl From<Scenario> for Link {
    fn from(scenario: Scenario) -> Self {
        Self { scenario, ..Self::default() }
    }
}

/// The fragment of an address, from `#v1.` on. It fails if the link would be too large to open.
pub fn encode(link: &Link) -> Result<String, Problem> {
    let too_large = |cause: String| {
        refusal(format!("This scenario is too large for a link: {cause}. Share it as a file."))
    };
    let json = serde_json::to_vec(link).expect("a link's keys are strings");
    if json.len() > limits::LINK_BYTES {
        return Err(too_large(format!("it is over the limit of {} MB", limits::LINK_BYTES >> 20)));
    }
    // The zlib form ends in a checksum, so a mistyped link never opens as another scenario.
    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&json, 6);
    let fragment = format!("#v{VERSION}.{}", URL_SAFE_NO_PAD.encode(deflated));
    if fragment.len() > LONGEST_BYTES {
        let longest = units::count(LONGEST_BYTES as u64);
        return Err(too_large(format!("the address would have more than {longest} characters")));
    }
    Ok(fragment)
}

/// Reads a link: a whole address, or its fragment with or without the `#`.
pub fn decode(address: &str) -> Result<Link, Problem> {
    let json = &inflate(payload(address)?)?;
    let link = json::parse(json).map_err(|problem| unreadable(json, &problem))?;
    admit(link).map_err(|problem| unreadable(json, &problem))
}

fn admit(link: Link) -> Result<Link, Problem> {
    let start = link.progress.iter().map(|progress| &*progress.start);
    std::iter::once(&link.scenario).chain(&link.pinned).chain(start).try_for_each(Scenario::admit)?;
    Ok(link)
}

/// What follows `#v1.`.
fn payload(address: &str) -> Result<&str, Problem> {
    let fragment = address.split_once('#').map_or(address, |(_, fragment)| fragment).trim();
    let (tag, payload) = fragment.split_once('.').unwrap_or((fragment, ""));
    match tag.strip_prefix('v').map(str::parse) {
        Some(Ok(VERSION)) => Ok(payload),
        Some(Ok(version)) if version > VERSION => Err(refusal(NEWER)),
        _ if fragment == "v" => Err(refusal(CUT_OFF)),
        _ => Err(refusal("This link holds no scenario: it has no part that starts with #v1.")),
    }
}

fn inflate(payload: &str) -> Result<Vec<u8>, Problem> {
    // Mail wraps long lines, and a link is often copied with the punctuation after it.
    let digits: String = payload.split_whitespace().collect();
    let digits = digits.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
    // A link that is cut inside a group of four digits is read up to that group, to tell it from damage.
    let deflated = URL_SAFE_NO_PAD
        .decode(digits)
        .or_else(|_| URL_SAFE_NO_PAD.decode(&digits.as_bytes()[..digits.len() / 4 * 4]))
        .map_err(|_| refusal(DAMAGED))?;
    decompress_to_vec_zlib_with_limit(&deflated, limits::LINK_BYTES).map_err(|error| match error.status {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => refusal(CUT_OFF),
        TINFLStatus::HasMoreOutput => {
            refusal(format!("This link inflates to more than the limit of {} MB.", limits::LINK_BYTES >> 20))
        }
        _ => refusal(DAMAGED),
    })
}

/// Why a link that arrived whole cannot be opened.
fn unreadable(json: &[u8], problem: &Problem) -> Problem {
    #[derive(Deserialize)]
    struct Outline {
        scenario: json::Outline,
    }
    let version = serde_json::from_slice::<Outline>(json).ok().and_then(|link| link.scenario.version);
    if version > Some(super::VERSION.into()) {
        return refusal(NEWER);
    }
    refusal(format!("The scenario in this link cannot be opened: {problem}"))
}

fn refusal(message: impl Into<String>) -> Problem {
    Problem::error(Place::Whole, message)
}
