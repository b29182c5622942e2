//! Why a run was late, as `headroom why` prints it.

use std::io::{self, Write};

use headroom::analysis::plan::lateness::{self, Lateness, Step};
use headroom::scenario::Scenario;
use headroom::sim::Run;
use serde_json::{Value, json};

use crate::print::{printable, write_table};

/// The late runs that are explained without being asked for by name.
const MOST_LATE: usize = 3;

/// For the goals that are missed by most, the run that is latest. With `or_tightest`, if none is late, the one that
/// has least to spare.
pub fn worst(scenario: &Scenario, run: &Run, or_tightest: bool) -> Vec<Lateness> {
    let runs = lateness::tightest(scenario, run).into_iter().take(MOST_LATE).enumerate();
    let chosen = runs.filter(|(place, (_, margin_s))| *margin_s < Some(0) || or_tightest && *place == 0);
    chosen.filter_map(|(_, (name, _))| lateness::explain(scenario, run, &name)).collect()
}

pub fn write(out: &mut dyn Write, late: &Lateness) -> io::Result<()> {
    writeln!(out, "{}\n{}", printable(&late.headline()), late.verdict())?;
    write_table(out, "Time breakdown", &late.split_table(), true)?;
    if late.path.len() > 1 {
        write_table(out, "Its critical path", &late.path_table(), true)?;
    }
    writeln!(out)
}

/// Fields may be added, but none is ever renamed or removed.
pub fn to_json(late: &Lateness) -> Value {
    let step = |step: &Step| {
        let by_reason = step
            .yarn_s
            .iter()
            .filter_map(|(wait, part_s)| Some((json!(wait).as_str()?.to_owned(), json!(part_s))));
        let mut json = json!(step);
        json["yarn_s"] = Value::Object(by_reason.collect());
        json
    };
    let mut json = step(&late.split);
    json["sentence"] = json!(format!("{} {}", late.headline(), late.verdict()));
    json["deadline_s"] = json!(late.deadline_s);
    json["earliest_end_s"] = json!(late.earliest_end_s);
    json["critical_path"] = late.path.iter().map(step).collect();
    json
}
