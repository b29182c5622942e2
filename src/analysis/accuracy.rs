//! How far a scenario's times can be trusted: the error of its replay, and what of its work is not measured.

use serde::{Deserialize, Serialize};

use super::observed;
use crate::scenario::units::{number, plural};
use crate::scenario::{App, ReplayError, Scenario, Work};
use crate::sim::{self, Run};

/// What findings, fixes and plans say of their own footing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// Whether the scenario is the one whose apps were observed. Otherwise a difference from their times is no error.
    pub as_recorded: bool,
    /// The error of the scenario as it was recorded, where that is known.
    pub error: Option<ReplayError>,
    pub summary: String,
}

impl Accuracy {
    /// With a whole run of a scenario that is as recorded, the error is that run's. Otherwise it is the stored one.
    pub fn of(scenario: &Scenario, run: Option<&Run>) -> Self {
        let as_recorded = scenario.is_as_recorded();
        let whole_run = run.filter(|run| as_recorded && run.until_s >= scenario.duration_s);
        let error = match whole_run {
            Some(run) => observed::error(scenario, run),
            None => scenario.recording.as_ref().and_then(|recording| recording.error),
        };
        let mut sentences = Vec::from_iter(match error {
            Some(error) => Some(error_sentence(error, as_recorded)),
            None => scenario.apps.iter().any(observed::is_compared).then(|| NOT_MEASURED.to_owned()),
        });
        sentences.extend(work_sentences(&scenario.apps));
        // The planner, which gives no run, has its own warning.
        sentences.extend((run.is_some() && scenario.has_guessed_nodes()).then(|| NODES_ASSUMED.to_owned()));
        Self { as_recorded, error, summary: sentences.join(" ") }
    }
}

/// Runs a scenario that is as it was recorded, and stores the error in it.
pub fn measure(scenario: &mut Scenario) {
    if scenario.is_as_recorded()
        && let Ok(run) = sim::run(scenario)
    {
        let error = Accuracy::of(scenario, Some(&run)).error;
        scenario.recording.iter_mut().for_each(|recording| recording.error = error);
    }
}

const NODES_ASSUMED: &str =
    "The nodes are assumed, since the imported files did not list them. Give their real number and size.";
const NOT_MEASURED: &str = "The error of the replay is unknown: measuring it takes a complete run of the scenario as it was imported.";

fn error_sentence(ReplayError { apps, percent }: ReplayError, as_recorded: bool) -> String {
    let (times, mean) = if apps == 1 { ("time", "") } else { ("times", " on average") };
    let off = format!(
        "off by {}%{mean} from the observed elapsed {times} of {}",
        number(percent, 1),
        plural(apps, "app")
    );
    if as_recorded {
        format!("The replay is {off}.")
    } else {
        format!(
            "These times are predictions, as the scenario has been changed. As it was recorded, its replay was {off}."
        )
    }
}

fn work_sentences(apps: &[App]) -> impl Iterator<Item = String> {
    type IsOfKind = fn(&App) -> bool;
    let kinds: [(IsOfKind, &str); 3] = [
        (
            |app| app.work == Work::Assumed && !app.is_estimated(),
            "assumed, so the times are only as accurate as its task counts and durations",
        ),
        (
            App::is_estimated,
            "estimated from memorySeconds and the observed times, so a prediction may be further off than the replay",
        ),
        (
            |app| app.work == Work::Fitted,
            "fitted to how long it takes today, and has not been checked against a record of its tasks",
        ),
    ];
    kinds.into_iter().filter_map(|(is_of_kind, words)| {
        match apps.iter().filter(|app| is_of_kind(app)).count() {
            0 => None,
            count if count == apps.len() => Some(format!("The work is {words}.")),
            count => Some(format!("The work of {} is {words}.", plural(count as u64, "app"))),
        }
    })
}
