//! A study in a sentence or two: while it runs, and when it is over.

use super::row::Row;
use super::search::PlanSearch;
use crate::analysis::plan::inquiry::Question;
use crate::analysis::plan::{Search, Tried, changes, describe_candidates, margin, show_cost};
use crate::report::{NO_RESULT, STOPPED, Tone, miss};
use crate::scenario::units;

pub struct Verdict {
    pub tone: Tone,
    pub headline: String,
    pub details: Vec<String>,
}

impl PlanSearch {
    /// How far it has come, and the best so far.
    pub fn status(&self) -> (String, String) {
        let Some(search) = &self.search else {
            return (format!("{} of {} run.", self.others.len(), self.inquiry.listed().len()), String::new());
        };
        let best =
            search.plans().first().map(|best| format!("Best so far: {}.", self.describe_plan(search, best)));
        (candidates_run(search), best.unwrap_or_else(|| "No plan meets the goals so far.".to_owned()))
    }

    /// What a plan adds, and what that costs.
    fn describe_plan(&self, search: &Search, plan: &Tried) -> String {
        let lines = changes(&self.inquiry.asked, &search.space().scenario(&plan.candidate)).join("; ");
        let what = if search.space().plan().owned.is_empty() { "" } else { " more" };
        format!(
            "{lines}, for {}{what} a month",
            show_cost(plan.assessment.added_per_month, plan.assessment.adds_unpriced_nodes)
        )
    }

    /// For each goal that a row misses: by how much, and why.
    fn misses(&self, row: &Row) -> Vec<String> {
        let goals = self.inquiry.asked.plan.iter().flat_map(|plan| &plan.goals);
        let missed = goals.zip(&row.assessment.goals).filter(|(_, range)| !range.worst.is_met);
        let misses = missed.map(|(goal, range)| format!("{}: {}", row.name, miss(goal, range)));
        misses
            .chain(row.assessment.problem.iter().map(|cause| format!("{} does not run: {cause}", row.name)))
            .collect()
    }
}

fn candidates_run(search: &Search) -> String {
    let (size, run) = (units::number(search.space().size(), 0), units::count(search.progress().run));
    format!("{run} of {size} candidates run.")
}

pub fn verdict(study: &PlanSearch, rows: &[Row]) -> Verdict {
    let met = rows.iter().filter(|row| row.assessment.is_met).count();
    let tone = if met == rows.len() { Tone::Good } else { Tone::Warning };
    let count =
        |noun: &str| format!("The goals are met in {met} of {}.", units::plural(rows.len() as u64, noun));
    let mut verdict = match (&study.search, &study.inquiry.question) {
        (Some(search), _) => of_search(study, search, rows),
        _ if rows.is_empty() => say(Tone::Warning, NO_RESULT.to_owned()),
        (_, Question::Growth) => of_growth(study, rows),
        (_, Question::Executors) => of_executors(rows),
        (_, Question::Losses) => say(tone, count("case")),
        _ => {
            let refused = rows.iter().find(|row| row.assessment.problem.is_some());
            let details = refused.map(|row| study.misses(row)).unwrap_or_default();
            Verdict { details, ..say(tone, count("point")) }
        }
    };
    if !study.is_done() {
        verdict.details.push(STOPPED.to_owned());
    }
    verdict
}

fn say(tone: Tone, headline: String) -> Verdict {
    Verdict { tone, headline, details: Vec::new() }
}

fn of_search(study: &PlanSearch, search: &Search, rows: &[Row]) -> Verdict {
    let (tone, headline, proof) = match (search.plans().first(), search.is_proved(), search.problem()) {
        (Some(best), true, _) => (
            Tone::Good,
            study.describe_plan(search, best),
            "Proved the cheapest: every cheaper candidate is ruled out.",
        ),
        (Some(best), false, _) => (
            Tone::Warning,
            study.describe_plan(search, best),
            "This is the best plan that was found. A cheaper one may exist.",
        ),
        (None, _, Some(problem)) => (Tone::Danger, "No candidate runs".to_owned(), problem),
        (None, true, _) => {
            (Tone::Danger, "No candidate meets the goals".to_owned(), "Proved: every one is ruled out.")
        }
        (None, false, _) => {
            (Tone::Danger, "No plan was found".to_owned(), "Not every candidate was ruled out.")
        }
    };
    let mut details =
        vec![format!("{proof} {} {}", candidates_run(search), describe_candidates(search.space()))];
    if search.nearest().is_some() {
        details.extend(rows.first().into_iter().flat_map(|first| study.misses(first)));
    }
    if let Some(today) = rows.iter().find(|row| row.candidate.is_empty() && row.assessment.seeds > 0) {
        let goals = if today.assessment.is_met { "meet the goals" } else { "miss a goal" };
        // The headline gives only what is added to the nodes that are owned.
        let best =
            search.plans().first().filter(|_| !search.space().plan().owned.is_empty()).and(rows.first());
        let whole = best.map(|best| format!("All its nodes cost {} a month. ", best.show_cost()));
        let (whole, cost) = (whole.unwrap_or_default(), today.show_cost());
        details.push(format!("{whole}Today's nodes cost {cost} a month, and {goals}."));
    }
    let best = search.plans().first().map(|best| &best.assessment.goals);
    details.extend(best.and_then(|ranges| margin::explain(&search.space().plan().goals, ranges)));
    Verdict { tone, headline: headline + ".", details }
}

/// It goes by the first that fails, since a heavier load that happens to pass is nothing to rely on.
fn of_growth(study: &PlanSearch, rows: &[Row]) -> Verdict {
    let held = rows.iter().take_while(|row| row.assessment.is_met).count();
    let (tone, headline) = match (rows[..held].last(), rows.get(held)) {
        (None, _) => (Tone::Danger, "A goal is missed already, without growth.".to_owned()),
        (Some(last), None) => {
            (Tone::Good, format!("The goals are met up to {}, the most that was tried.", last.name))
        }
        (_, Some(next)) if held == 1 => {
            (Tone::Warning, format!("There is no room to grow: a goal is missed at {}.", next.name))
        }
        (Some(last), Some(next)) => (
            Tone::Good,
            format!("The goals are met up to {}, and one is missed at {}.", last.name, next.name),
        ),
    };
    let mut details = rows.get(held).map(|row| study.misses(row)).unwrap_or_default();
    details.push("Each job has more tasks, and proportionally more executors.".to_owned());
    Verdict { tone, headline, details }
}

fn of_executors(rows: &[Row]) -> Verdict {
    let sizes = rows.iter().filter_map(|row| Some((row.stranded?, row)));
    // Among sizes that show the same figure, one that meets the goals wins, and then the smallest.
    let best =
        sizes.min_by_key(|(stranded, row)| ((stranded * 1000.0).round() as u32, !row.assessment.is_met));
    let Some((least, row)) = best else {
        return say(Tone::Danger, "No size of executor fits a node.".to_owned());
    };
    let (tone, goals) =
        if row.assessment.is_met { (Tone::Good, "meet the goals") } else { (Tone::Warning, "miss a goal") };
    let headline = format!(
        "Executors of {} leave the least memory unusable, {}, and {goals}.",
        row.name,
        units::percent(least)
    );
    let method = "Unusable memory is the memory that the first Spark app's executors can't use when they \
        fill the cluster: what rounding adds to each, and what is left on each node.";
    Verdict { tone, headline, details: vec![method.to_owned()] }
}
