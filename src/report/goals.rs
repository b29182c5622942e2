//! Goals as the answers show them.

use super::{Bar, Chart, Listing, Tone};
use crate::analysis::costs::HOURS_IN_MONTH;
use crate::analysis::plan::{Assessment, GoalRange, describe, explain, goals_met, margin, show, show_cost};
use crate::scenario::{Goal, units};

/// The missed goals that are put into sentences, and the margins that are drawn.
const MOST_NAMED: usize = 3;
const MOST_DRAWN: usize = 12;

/// The places of the goals, from the one with the least room.
fn by_room(goals: &[Goal], assessment: &Assessment) -> Vec<usize> {
    let room = |place: usize| margin::room(&goals[place], &assessment.goals[place]);
    let mut order: Vec<_> = (0..goals.len().min(assessment.goals.len())).collect();
    order.sort_by(|&left, &right| room(left).total_cmp(&room(right)));
    order
}

/// A missed goal with its worst result and the cause.
pub fn miss(goal: &Goal, range: &GoalRange) -> String {
    let worst = range.worst.value.map(|value| format!(" (result: {})", show(goal, Some(value))));
    format!("the goal “{}” is missed{}. {}", describe(goal), worst.unwrap_or_default(), explain(range))
}

/// The worst misses and their causes, or why it does not run. `subject` begins each sentence.
pub fn misses(subject: &str, goals: &[Goal], assessment: &Assessment) -> Vec<String> {
    let mut missed = by_room(goals, assessment);
    missed.retain(|&place| !assessment.goals[place].worst.is_met);
    let sentence = |&place: &usize| {
        let (goal, range) = (&goals[place], &assessment.goals[place]);
        format!("{subject} {}", miss(goal, range))
    };
    let more = missed.len().checked_sub(MOST_NAMED).filter(|&more| more > 0);
    let more =
        more.map(|more| format!("In all, {} are missed.", units::plural((more + MOST_NAMED) as u64, "goal")));
    let problem = assessment.problem.iter().map(|cause| format!("{subject} it does not run: {cause}"));
    missed.iter().take(MOST_NAMED).map(sentence).chain(more).chain(problem).collect()
}

/// The margin of the goal that has the least room.
pub fn tightest(goals: &[Goal], assessment: &Assessment) -> String {
    let tight = if margin::is_tight(goals, &assessment.goals) { " (tight)" } else { "" };
    match margin::tightest(goals, &assessment.goals) {
        Some((goal, range)) => margin::show(goal, range) + tight,
        None => if assessment.is_met { "met" } else { "missed" }.to_owned(),
    }
}

/// `3 of 4`.
pub fn met(goals: &[Goal], assessment: &Assessment) -> String {
    goals_met(goals.len(), assessment.goals.iter().map(|range| &range.worst))
}

/// Good, unless the margin is tight.
pub fn tone_of_met(goals: &[Goal], assessment: &Assessment) -> Tone {
    if margin::is_tight(goals, &assessment.goals) { Tone::Warning } else { Tone::Good }
}

/// Each goal today and after a change, from the one with the least room after it.
pub fn compared(goals: &[Goal], today: &Assessment, (name, after): (&str, &Assessment)) -> Listing {
    let mut listing = Listing::new(
        "Each goal's margin",
        &["Goal", "#Result today", "#Margin today", &format!("#Result {name}"), &format!("#Margin {name}")],
    );
    for place in by_room(goals, after) {
        let goal = &goals[place];
        let cells = [today, after].into_iter().flat_map(|assessment| match assessment.goals.get(place) {
            Some(range) => [range.worst.show(goal), margin::show(goal, range)],
            None => ["–".to_owned(), "–".to_owned()],
        });
        listing.push(None, [describe(goal)].into_iter().chain(cells).collect());
    }
    listing
}

/// The smallest margins, if several goals have one.
pub fn margins(title: &str, goals: &[Goal], assessment: &Assessment) -> Option<Chart> {
    let bar = |place: usize| {
        let (goal, range) = (&goals[place], &assessment.goals[place]);
        let tone = match margin::room(goal, range) {
            ..0.0 => Tone::Danger,
            ..1.0 => Tone::Warning,
            _ => Tone::Good,
        };
        Some(Bar {
            label: describe(goal),
            value: margin::margin_s(goal, range)?.abs(),
            text: margin::show(goal, range),
            tone,
        })
    };
    let bars: Vec<_> = by_room(goals, assessment).into_iter().filter_map(bar).take(MOST_DRAWN).collect();
    (bars.len() > 1).then(|| Chart::rows(title, bars))
}

/// What all nodes cost a month, in words.
pub fn monthly(assessment: &Assessment) -> String {
    show_cost(assessment.cost_per_hour * HOURS_IN_MONTH, !assessment.unpriced_groups.is_empty())
}

/// Whether any of its nodes has a price.
pub fn is_priced(assessment: &Assessment) -> bool {
    assessment.cost_per_hour > 0.0 || assessment.unpriced_groups.is_empty()
}
