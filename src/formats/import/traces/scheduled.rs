//! What the rows of a table of jobs say of each other: dependencies, and the deadlines of jobs of one name.

use std::collections::BTreeMap;

use super::cells;
use super::deadline::Deadline;
use crate::formats::import::line_notes::LineNotes;
use crate::formats::import::part::Part;
use crate::formats::privacy;
use crate::formats::syntax::{excerpt, fault};
use crate::scenario::{Clock, DAY_S, Goal, Problem, Schedule};

/// What a row has besides its app.
pub struct Relations {
    pub line: usize,
    pub depends_on: String,
    pub deadline: Option<Deadline>,
}

/// `rows` has one for each of the part's apps.
pub fn resolve(rows: &[Relations], notes: &mut LineNotes, part: &mut Part) -> Result<(), Problem> {
    let mut places = BTreeMap::<String, Vec<usize>>::new();
    for (index, job) in part.apps.iter().enumerate() {
        places.entry(job.app.name.clone()).or_default().push(index);
    }
    for (index, row) in rows.iter().enumerate() {
        let name = part.apps[index].app.name.clone();
        let first = &rows[places[&name][0]];
        if row.deadline != first.deadline {
            return Err(fault(
                row.line,
                format!("line {} has the same name and another deadline", first.line),
            ));
        } else if let Some(deadline) = row.deadline {
            // Namesakes are numbered later, and the goal is for them all.
            part.apps[index].app.job = if places[&name].len() > 1 { name.clone() } else { String::new() };
            part.goals.extend(
                (row.line == first.line).then(|| deadline.in_goal(Goal { app: name, ..Goal::default() })),
            );
        }
        for written in cells::names(&row.depends_on, &|name| places.contains_key(name)) {
            let name = privacy::name(&written, "");
            let cause = match places.get(&name).map(Vec::len) {
                Some(1) => {
                    part.apps[index].app.depends_on.push(name);
                    continue;
                }
                Some(_) => "several rows have that name".to_owned(),
                None => match places.keys().find(|known| strsim::levenshtein(known, &name) * 4 <= name.len())
                {
                    Some(known) => format!("no row has that name; did you mean {}?", excerpt(known)),
                    None => "no row has that name".to_owned(),
                },
            };
            return Err(fault(row.line, format!("the job depends on {}, but {cause}", excerpt(&written))));
        }
    }
    inherit_schedules(rows, &places, notes, part)?;
    for (row, job) in rows.iter().zip(&part.apps) {
        // `0:45` for an hourly job is more likely meant as 45 minutes.
        if matches!(row.deadline, Some(Deadline::At(_))) && is_due_all_day(&job.app.schedule) {
            notes.warn(
                row.line,
                "It runs many times a day, and its deadline is read as one time of day. For a time after each \
                 run is due, write it as 45 min.",
            );
        }
    }
    Ok(())
}

/// Whether a schedule has six runs or more on a Monday.
fn is_due_all_day(schedule: &str) -> bool {
    Schedule::parse(schedule).is_ok_and(|schedule| schedule.times(Clock::default(), DAY_S).len() >= 6)
}

/// A job that has no schedule of its own runs whenever those that it depends on do.
fn inherit_schedules(
    rows: &[Relations],
    places: &BTreeMap<String, Vec<usize>>,
    notes: &mut LineNotes,
    part: &mut Part,
) -> Result<(), Problem> {
    let mut heirs = vec![Vec::new(); rows.len()];
    for (index, job) in part.apps.iter().enumerate().filter(|(_, job)| !job.app.is_scheduled()) {
        job.app.depends_on.iter().for_each(|name| heirs[places[name][0]].push(index));
    }
    let mut scheduled: Vec<usize> =
        (0..rows.len()).filter(|&index| part.apps[index].app.is_scheduled()).collect();
    let has_schedules = !scheduled.is_empty();
    while let Some(index) = scheduled.pop() {
        let schedule = part.apps[index].app.schedule.clone();
        for &heir in &heirs[index] {
            let own = &mut part.apps[heir].app.schedule;
            if own.is_empty() {
                own.clone_from(&schedule);
                scheduled.push(heir);
                notes.note(
                    rows[heir].line,
                    "It has no schedule, and is given that of the jobs that it depends on.",
                );
            } else if *own != schedule {
                let cause = "the job has no schedule, and those that it depends on have different ones; give it its own";
                return Err(fault(rows[heir].line, cause));
            }
        }
    }
    for (row, _) in rows.iter().zip(&part.apps).filter(|(_, job)| has_schedules && !job.app.is_scheduled()) {
        notes.warn(row.line, "It has no schedule, so it runs once.");
    }
    Ok(())
}
