//! "Can the queues do it with no new nodes?" in words.

use super::goals::{compared, is_priced, margins, met, misses, monthly, tightest, tone_of_met};
use super::{Answerer, Block, Listing, Section, Tone, Topic, assumptions};
use crate::analysis::costs::HOURS_IN_MONTH;
use crate::analysis::plan::study::{Method, Results};
use crate::analysis::plan::tuning::{Tuned, Tuner};
use crate::analysis::plan::{Tried, changes, dollars, goals_of, margin};
use crate::config::PREFIX;
use crate::config::fair::ALLOCATIONS_FIELD;
use crate::editing::allocations::AllocationFile;
use crate::formats::export::{Format, export};
use crate::scenario::{Scenario, units};

impl Answerer for Tuner {
    fn answer(&self, results: &mut Results) -> Section {
        let title = if self.clusters.is_some() { Topic::Tuned } else { Topic::Queues }.title();
        let (goals, tuned) = (goals_of(&self.today), self.tuned(results));
        let Some(today) = &tuned.today else { return Section::unanswered(title) };
        let shown = tuned.best.as_ref().or(tuned.nearest.as_ref()).unwrap_or(today);
        let (scenario, name) =
            (self.scenario(&shown.candidate), if tuned.best.is_some() { "Tuned" } else { "The closest" });
        let differences = differences(&self.today, &scenario);
        let count = units::plural(differences.rows.len() as u64, "setting");
        let mut section = match &tuned.best {
            Some(best) => {
                let headline = match &self.clusters {
                    Some(_) => with_nodes(&self.today, &scenario, today, best, &count),
                    None if differences.rows.is_empty() => {
                        "Yes: today's settings meet the goals already.".to_owned()
                    }
                    None => format!("Yes: change {count}, and the goals are met on today's nodes."),
                };
                let details = Vec::from_iter(margin::explain(goals, &best.assessment.goals));
                Section { details, ..Section::new(title, tone_of_met(goals, &best.assessment), headline) }
            }
            None => {
                let headline = if tuned.is_proved {
                    "No: no combination of queue settings meets the goals."
                } else {
                    "No settings were found that meet the goals."
                };
                let subject = if differences.rows.is_empty() {
                    "With today's settings,".to_owned()
                } else {
                    format!("At best, with {count} changed,")
                };
                Section {
                    details: misses(&subject, goals, &shown.assessment),
                    ..Section::new(title, Tone::Danger, headline.to_owned())
                }
            }
        };
        let is_today = differences.rows.is_empty() && scenario.node_groups == self.today.node_groups;
        section
            .details
            .extend((!is_today || tuned.best.is_none()).then(|| proof(self, &tuned, results.trials())));
        if !is_today {
            let mut runs = Listing::new(
                "The settings that were simulated",
                &["Settings", "#Goals met", "#Smallest margin"],
            );
            for (name, Tried { candidate, assessment }) in [("Today", today), (name, shown)] {
                runs.push(
                    Some(candidate),
                    vec![name.to_owned(), met(goals, assessment), tightest(goals, assessment)],
                );
            }
            section.table(differences);
            section.table(runs);
        }
        section.blocks.extend(margins("The smallest margins", goals, &shown.assessment).map(Block::Chart));
        section.table(compared(
            goals,
            &today.assessment,
            (if tuned.best.is_some() { "when tuned" } else { "at best" }, &shown.assessment),
        ));
        if tuned.best.is_some() && self.changes(&shown.candidate) > 0 {
            exports(&mut section, &self.today, &scenario);
        }
        section.details.extend(assumptions::warnings(&self.today));
        section.assumed = assumptions(&self.today);
        section
    }
}

fn with_nodes(before: &Scenario, after: &Scenario, today: &Tried, best: &Tried, count: &str) -> String {
    let nodes =
        changes(before, &Scenario { properties: before.properties.clone(), ..after.clone() }).join("; ");
    let saving = (today.assessment.cost_per_hour - best.assessment.cost_per_hour) * HOURS_IN_MONTH;
    let saving = if saving >= 1.0 { format!(", which saves {}", dollars(saving)) } else { String::new() };
    let cost = if is_priced(&best.assessment) {
        format!(", for {} a month{saving}", monthly(&best.assessment))
    } else {
        String::new()
    };
    format!("{nodes}, with {count} changed{cost}.")
}

/// Among which candidates the answer holds.
fn proof(tuner: &Tuner, tuned: &Tuned, trials: u32) -> String {
    let sizes = tuner.sizes();
    let among = format!(
        "{} of {}",
        units::plural(sizes.iter().sum::<u32>(), "other value"),
        units::plural(sizes.len() as u64, "setting")
    );
    let verdict = match (tuned.is_proved, &tuned.best, tuned.all_run_up_to) {
        (true, Some(_), _) => format!(
            "Proved: no smaller set of changes meets the goals on these nodes. The search covered {among}."
        ),
        (true, None, _) => format!("Proved: every combination of {among} was ruled out."),
        (false, _, 0) => format!("This is the best that was found among {among}. A better choice may exist."),
        (false, _, all) => format!(
            "This is the best that was found among {among}. Every choice of up to {} was simulated, and misses a goal.",
            units::plural(all as u64, "change")
        ),
    };
    let nodes = tuner.clusters.as_ref().map(|clusters| {
        format!(" This is the smallest cluster that was found among those with {}.", clusters.describe())
    });
    format!("{verdict}{} The search took {}.", nodes.unwrap_or_default(), units::plural(trials, "simulation"))
}

fn differences(today: &Scenario, tuned: &Scenario) -> Listing {
    let mut listing = Listing::new("The changes", &["Setting", "#Today", "#New"]);
    for (key, value) in
        tuned.properties.iter().filter(|(key, value)| today.properties.get(*key) != Some(value))
    {
        let before = today.properties.get(key).cloned().unwrap_or("not set".to_owned());
        listing.push(None, vec![key.strip_prefix(PREFIX).unwrap_or(key).to_owned(), before, value.clone()]);
    }
    if let (Ok(before), Ok(after)) = (AllocationFile::of(today), AllocationFile::of(tuned)) {
        let (old, prefix) = (before.settings(), [ALLOCATIONS_FIELD, "."].concat());
        for (name, new) in before.edits_to(&after) {
            let [old, new] =
                [old.get(&name).cloned(), new].map(|value| value.unwrap_or("not set".to_owned()));
            listing.push(None, vec![name.trim_start_matches(&prefix).to_owned(), old, new]);
        }
    }
    listing
}

/// The changes with their rollback and, where the scenario's Hadoop takes them in one call, the API's two bodies.
/// A changed allocation file is given whole.
fn exports(section: &mut Section, today: &Scenario, tuned: &Scenario) {
    if tuned.fair_scheduler_xml != today.fair_scheduler_xml {
        let file = |title: &str, of: &Scenario| {
            of.fair_scheduler_xml.clone().map(|text| Block::Code(title.to_owned(), text))
        };
        section.blocks.extend(file("The new fair-scheduler.xml", tuned));
        file("Today's fair-scheduler.xml, to roll back to", today)
            .into_iter()
            .for_each(|old| section.fold(old));
    }
    if tuned.properties == today.properties {
        return;
    }
    if today.imported.as_ref().is_some_and(|imported| imported.properties != today.properties) {
        section.details.push(
            "The changes to deploy also have your own edits since the import, and their rollback restores the imported values."
                .to_owned(),
        );
    }
    match export(tuned, Format::Changes) {
        Ok(changes) => section
            .blocks
            .push(Block::Code("The changes to deploy, with their rollback".to_owned(), changes.text)),
        Err(problem) => section.details.push(format!("The changes cannot be exported: {problem}")),
    }
    let bodies = [
        (Format::SchedulerConf, "The body for the scheduler-conf API"),
        (Format::SchedulerConfRollback, "The body that rolls it back"),
    ];
    for (format, title) in bodies {
        if let Some(body) =
            export(tuned, format).ok().filter(|body| body.steps.len() == 1 && !body.text.is_empty())
        {
            section.fold(Block::Code(title.to_owned(), body.text));
        }
    }
}
