//! Reading and writing scenario files.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::error::Category;

use super::{Place, Problem, Scenario, VERSION, json_path, limits};

/// No smaller file can hold too many apps, since the shortest app takes more than 32 bytes.
const MAY_HOLD_TOO_MANY_APPS_BYTES: usize = 32 * limits::APPS as usize;

/// What is asked of a file before it is read in full, or after that has failed. It takes no memory.
#[derive(Deserialize)]
pub(super) struct Outline {
    pub version: Option<u64>,
    #[serde(default)]
    apps: Vec<IgnoredAny>,
}

impl Scenario {
    /// Reads a scenario file. It is within [`limits`], but may have the problems that
    /// [`validate`](super::validate) finds.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Problem> {
        limits::check_file(bytes.len() as u64)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if !bytes.trim_ascii_start().starts_with(b"{") {
            let cause =
                if bytes.trim_ascii().is_empty() { "it is empty" } else { "it does not start with `{`" };
            return Err(Problem::error(Place::Whole, format!("not a scenario in UTF-8 JSON: {cause}")));
        }
        if bytes.len() > MAY_HOLD_TOO_MANY_APPS_BYTES {
            check_outline(bytes)?;
        }
        // A newer version explains unknown fields, so it is the better thing to say.
        let scenario: Self = parse(bytes).map_err(|problem| check_outline(bytes).err().unwrap_or(problem))?;
        scenario.admit()?;
        Ok(scenario)
    }

    /// The text of a scenario file: indented, with defaults left out.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a scenario's keys are strings") + "\n"
    }

    /// Refuses another version of the format, and a scenario that is past a limit.
    pub(super) fn admit(&self) -> Result<(), Problem> {
        check_version(self.version.into())?;
        self.exceeded_limits().into_iter().next().map_or(Ok(()), Err)
    }
}

fn check_outline(bytes: &[u8]) -> Result<(), Problem> {
    let Ok(outline) = serde_json::from_slice::<Outline>(bytes) else { return Ok(()) };
    outline.version.map_or(Ok(()), check_version)?;
    limits::check_apps(outline.apps.len() as u64)
}

pub(super) fn check_version(version: u64) -> Result<(), Problem> {
    let cause = match version.cmp(&VERSION.into()) {
        std::cmp::Ordering::Equal => return Ok(()),
        std::cmp::Ordering::Greater => "needs a newer Headroom",
        std::cmp::Ordering::Less => "does not exist",
    };
    let message = format!("format version {version} {cause}; this one reads version {VERSION}");
    Err(Problem::error(Place::Field("version".to_owned()), message))
}

/// Reads JSON into one of Headroom's own types. A problem names the field, the cause and the line.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(bytes).map_err(|error| located(&json_path::of_error(bytes, &error), &error))
}

fn located(path: &str, error: &serde_json::Error) -> Problem {
    let (line, column) = (error.line(), error.column());
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    let cause = match error.classify() {
        Category::Eof => "the JSON ends too early; it may have been cut off".to_owned(),
        Category::Syntax | Category::Io => format!("not valid JSON: {cause}"),
        Category::Data => unknown_name(cause).or_else(|| wrong_value(cause)).unwrap_or(cause.to_owned()),
    };
    match path {
        "" => Problem::error(Place::Line(line), format!("{cause} (column {column})")),
        path => {
            Problem::error(Place::Field(path.to_owned()), format!("{cause} (line {line}, column {column})"))
        }
    }
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" to suggest the nearest name.
fn unknown_name(cause: &str) -> Option<String> {
    let (kind, rest) = cause.strip_prefix("unknown ")?.split_once(" `")?;
    let (name, expected) = rest.rsplit_once("`, expected ")?;
    let name: String = name.chars().take(80).collect();
    let likeness = |known: &str| strsim::jaro_winkler(&name.to_ascii_lowercase(), known);
    let nearest =
        expected.split('`').skip(1).step_by(2).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    let kind = if kind == "field" { kind } else { "value" };
    let mut message = format!("unknown {kind} `{name}`; did you mean `{nearest}`?");
    if likeness(nearest) < 0.8 {
        message += &format!(" Expected {expected}");
    }
    Some(message)
}

/// Rewords serde's "invalid type: string "a", expected u32" without Rust's names for types.
fn wrong_value(cause: &str) -> Option<String> {
    let (found, expected) = cause.strip_prefix("invalid ")?.split_once(": ")?.1.rsplit_once(", expected ")?;
    let expected = match expected {
        "u32" => "a whole number from 0 to 4294967295",
        "u64" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list",
        _ if expected == "a map" || expected.starts_with("struct ") => "an object",
        _ => expected,
    };
    let found: String = match found {
        "sequence" => "a list".to_owned(),
        "map" => "an object".to_owned(),
        _ => found.replacen("floating point", "number", 1).chars().take(80).collect(),
    };
    Some(format!("expected {expected}, but found {found}"))
}
