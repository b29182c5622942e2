//! "Can we drop ten nodes?" in words.

use super::goals::{compared, is_priced, margins, met, misses, monthly, tightest, tone_of_met};
use super::{Answerer, Block, Listing, Section, Tone, assumptions};
use crate::analysis::costs::HOURS_IN_MONTH;
use crate::analysis::plan::removal::{Removed, Remover};
use crate::analysis::plan::study::Results;
use crate::analysis::plan::{Tried, dollars, goals_of, margin};
use crate::scenario::units;

impl Answerer for Remover {
    fn answer(&self, results: &mut Results) -> Section {
        let (goals, nodes, group) =
            (goals_of(&self.today), units::plural(self.nodes, "node"), &self.group().name);
        let title = format!("Can we drop {nodes}?");
        let Removed { today: Some(today), without: Some(without), most } = self.removed(results) else {
            return Section::unanswered(&title);
        };
        let dropped = units::plural(self.nodes, &format!("{group} node"));
        let saving = |fewer: &Tried| {
            let saving = (today.assessment.cost_per_hour - fewer.assessment.cost_per_hour) * HOURS_IN_MONTH;
            let is_known = !today.assessment.unpriced_groups.contains(group);
            if is_known { format!(", which saves {} a month", dollars(saving)) } else { String::new() }
        };
        let most = most.filter(|most| most.candidate[0] != self.nodes && most.candidate[0] > 0);
        let at_most = most.as_ref().map(|most| {
            format!("You can drop up to {}{}.", units::plural(most.candidate[0], "node"), saving(most))
        });
        let mut section = if without.assessment.is_met {
            let headline = format!("Yes: the goals are still met without {dropped}{}.", saving(&without));
            let mut section = Section::new(&title, tone_of_met(goals, &without.assessment), headline);
            section
                .details
                .extend(margin::explain(goals, &without.assessment.goals).into_iter().chain(at_most));
            section
        } else {
            let rest = match at_most {
                _ if !today.assessment.is_met => " A goal is missed with today's nodes too.".to_owned(),
                Some(sentence) => format!(" {sentence}"),
                None if results.is_complete() => " You cannot drop any.".to_owned(),
                None => String::new(),
            };
            let headline = format!("No: without {dropped}, a goal is missed.{rest}");
            Section {
                details: misses("Without them,", goals, &without.assessment),
                ..Section::new(&title, Tone::Danger, headline)
            }
        };
        let mut listing = Listing::new(
            "The clusters that were simulated",
            &["Cluster", "#Cost per month", "#Goals met", "#Smallest margin"],
        );
        for Tried { candidate, assessment } in [&today, &without].into_iter().chain(&most) {
            let name = if candidate[0] == 0 {
                "Today".to_owned()
            } else {
                format!("Without {}", units::plural(candidate[0], "node"))
            };
            let cost = if is_priced(assessment) { monthly(assessment) } else { "unknown".to_owned() };
            listing
                .push(Some(candidate), vec![name, cost, met(goals, assessment), tightest(goals, assessment)]);
        }
        section.table(listing);
        let chart = margins(&format!("The smallest margins without {nodes}"), goals, &without.assessment);
        section.blocks.extend(chart.map(Block::Chart));
        section.table(compared(
            goals,
            &today.assessment,
            (&format!("without {}", self.nodes), &without.assessment),
        ));
        section.details.extend(assumptions::warnings(&self.today));
        section.assumed = assumptions(&self.today);
        section
    }
}
