//! "Why was it late?" in words.

use std::sync::Arc;

use super::{Bar, Block, Chart, Listing, Section, Tone, Topic};
use crate::analysis::plan::lateness::{Lateness, explain, tightest};
use crate::analysis::plan::study::{Steps, TrialResult};
use crate::analysis::plan::{GoalRun, goals_of, latest_app};
use crate::analysis::waits::last_s;
use crate::scenario::{Scenario, units};
use crate::sim::{Outcome, Run};

fn named(scenario: &Scenario) -> Option<&str> {
    scenario.plan.as_ref().map(|plan| plan.late_app.as_str()).filter(|name| !name.is_empty())
}

/// The app that the plan names; or else the run with the least to spare, one that misses another goal, or the longest.
fn chosen(scenario: &Scenario, run: &Run) -> Option<Lateness> {
    let tight = tightest(scenario, run).into_iter().next();
    let past_goal = || goals_of(scenario).iter().find_map(|goal| latest_app(goal, scenario, run));
    let longest = || run.apps.iter().max_by_key(|app| last_s(app, run.until_s) - app.due_s);
    let name = match (named(scenario), &tight) {
        (Some(name), _) => name,
        (None, Some((name, margin_s))) if *margin_s < Some(0) => name,
        (None, Some((name, _))) => past_goal().map_or(name, |app| &app.name),
        (None, None) => &past_goal().or_else(longest)?.name,
    };
    explain(scenario, run, name)
}

pub(super) fn begin(today: &Arc<Scenario>) -> Steps {
    let (scenario, mut run) = (today.clone(), GoalRun::new(today.clone()).expect("it ran before"));
    Box::new(move || run.step(&mut ()).map(|_| TrialResult::Late(chosen(&scenario, run.run()).map(Box::new))))
}

pub(super) fn section(today: &Scenario, result: &TrialResult) -> Option<Section> {
    let title = Topic::Late.title();
    let TrialResult::Late(Some(late)) = result else {
        let of_name = named(today).map(|name| format!(" or job named “{name}”")).unwrap_or_default();
        return Some(Section::new(title, Tone::Warning, format!("The run has no app{of_name}.")));
    };
    let is_in_time = late
        .deadline_s
        .map(|deadline_s| late.outcome == Some(Outcome::Completed) && late.end_s <= deadline_s);
    let tone =
        is_in_time.map_or(Tone::Plain, |is_in_time| if is_in_time { Tone::Good } else { Tone::Danger });
    let is_tightest = is_in_time == Some(true) && named(today).is_none();
    let lead = if is_tightest { "No run is late. The closest: " } else { "" };
    let mut section = Section::new(title, tone, [lead, &late.headline()].concat());
    section.details.push(late.verdict());
    let bar = |(label, part_s): (String, u32)| {
        let tone = if label.starts_with("Waiting") { Tone::Warning } else { Tone::Plain };
        Bar { label, value: part_s.into(), text: units::duration(part_s), tone }
    };
    section
        .blocks
        .push(Block::Chart(Chart::rows("Where its time went", late.parts().into_iter().map(bar).collect())));
    if late.path.len() > 1 {
        section.table(Listing::of_table("Its critical path", &late.path_table()));
    }
    section.fold(Block::Table(Listing::of_table("Time breakdown", &late.split_table())));
    section.assumed.push(
        "A job's own run time is the time that it takes on an idle cluster, with all the containers that it asks for."
            .to_owned(),
    );
    Some(section)
}
