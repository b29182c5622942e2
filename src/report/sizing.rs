//! "What is cheapest for this one job?" in words.

use super::assumptions::hourly;
use super::goals::{misses, tightest, tone_of_met};
use super::{Answerer, Bar, Block, Chart, Listing, Section, Tone, Topic};
use crate::analysis::plan::sizing::{self, MOST_NODES, Offer, Offers, Sizer, run_s};
use crate::analysis::plan::study::{Method, Results};
use crate::analysis::plan::{NOT_SIZED, Tried, goals_of, margin};
use crate::formats::export::spark_submit;
use crate::platform::catalogue::PRICE_SOURCE;
use crate::platform::{Platform, Vendor};
use crate::scenario::Work;
use crate::scenario::units::{self, duration, plural, to_the_cent};
use crate::workload::spark;

impl Answerer for Sizer {
    fn answer(&self, results: &mut Results) -> Section {
        sizing_section(self, &self.offers(results), None)
    }
}

/// A plan's `spark-submit` line, with the rest of the line that the job was imported from.
pub fn sizing_command(sizer: &Sizer, offer: &Offer, other_words: Option<&[String]>) -> String {
    spark_submit(&sizer.scenario(&offer.tried.candidate).apps[0], other_words)
}

fn executors(sizer: &Sizer, tried: &Tried) -> String {
    let scenario = sizer.scenario(&tried.candidate);
    let app = crate::platform::resolved_app(&scenario, &scenario.apps[0]);
    let spark::Settings { executor, initial, dynamic, .. } =
        spark::Settings::new(&app.spark.unwrap_or_default().properties);
    let count = if dynamic.is_some() { "dynamic executors".to_owned() } else { plural(initial, "executor") };
    format!("{count} of {} and {}", plural(executor.cores, "core"), units::memory(executor.heap_mb))
}

pub fn sizing_section(sizer: &Sizer, offers: &Offers, other_words: Option<&[String]>) -> Section {
    let (title, name, within) = (Topic::Size.title(), &sizer.job.app.name, duration(sizer.size.within_s));
    let alone = sizer.scenario(&[]);
    let goals = goals_of(&alone);
    let mut section = match (offers.plans.first(), &offers.largest) {
        (Some(best), _) => {
            let (machines, executors) = (sizer.describe(best.rental), executors(sizer, &best.tried));
            let headline = format!(
                "{} per run: {machines}, with {executors}. {name} takes {}.",
                to_the_cent(best.cost_per_run),
                duration(best.run_s)
            );
            let mut section = Section::new(title, tone_of_met(goals, &best.tried.assessment), headline);
            let spare = duration(sizer.size.within_s.saturating_sub(best.run_s));
            section.details.push(match margin::is_tight(goals, &best.tried.assessment.goals) {
                true => format!("That is only {spare} under your limit of {within}, so a slightly slower run would miss it."),
                false => format!("That is {spare} under your limit of {within}."),
            });
            section
        }
        (None, Some(largest)) => {
            let details =
                misses(&format!("Even with {},", executors(sizer, largest)), goals, &largest.assessment);
            Section {
                details,
                ..Section::new(title, Tone::Danger, format!("No cluster finishes {name} within {within}."))
            }
        }
        (None, None) => return Section::unanswered(title),
    };
    if offers.plans.first().is_some_and(|best| best.rental.has_spot) {
        let on_demand = offers.plans.iter().find(|offer| !offer.rental.has_spot);
        let on_demand = on_demand.map(|best| {
            format!(
                " Without spot nodes, the cheapest plan costs {}: {}.",
                to_the_cent(best.cost_per_run),
                sizer.describe(best.rental)
            )
        });
        let discount = units::percent(sizer.terms.spot_discount_percent / 100.0);
        section.details.push(format!(
            "Spot nodes are assumed to cost {discount} less.{}",
            on_demand.unwrap_or_default()
        ));
    }
    section.details.extend(sizer.job.is_cut_down.then(|| {
        let executors = plural(sizer.job.today.initial, "executor");
        format!(
            "Today's cluster is not known, so {name} is assumed to run on the {executors} that it \
            names, though dynamic allocation may give it more. Its event log would show the real number."
        )
    }));
    section.details.extend((sizer.job.app.work == Work::Fitted).then(|| {
        format!(
            "Only the run time of {name} is known, so it is assumed to speed up in proportion to its \
            executors, which is optimistic. Import its event log for a better answer."
        )
    }));
    if sizer.job.app.work == Work::Assumed && sizer.today.imported.is_some() {
        section.tone = if offers.plans.is_empty() { section.tone } else { Tone::Warning };
        section.headline += " Its work is only assumed.";
        section.details.push(format!(
            "The imported files do not say how long {name} takes. Unless you have entered its tasks since, import it \
             again with its run time, or import its event log."
        ));
    }
    section.details.push(proof(sizer, offers));
    let mut listing =
        Listing::new("The plans", &["Plan", "Workers", "Executors", "#Run time", "#Margin", "#Cost per run"]);
    for (number, offer) in (1..).zip(&offers.plans) {
        let (machines, executors) = (sizer.describe(offer.rental), executors(sizer, &offer.tried));
        let margin = tightest(goals, &offer.tried.assessment);
        let cells = vec![
            format!("Plan {number}"),
            machines,
            executors,
            duration(offer.run_s),
            margin,
            to_the_cent(offer.cost_per_run),
        ];
        listing.push(Some(&offer.tried.candidate), cells);
    }
    if let Some(today @ Tried { candidate, assessment }) = &offers.today {
        let (time_s, nodes) =
            (run_s(assessment), alone.node_groups.iter().map(|group| group.count).sum::<u32>());
        let is_known = assessment.unpriced_groups.is_empty() && !alone.has_guessed_nodes();
        let cost = time_s
            .filter(|_| is_known)
            .map(|time_s| sizer.for_a_run(assessment.cost_per_hour, time_s.into()));
        let saving = cost.zip(offers.plans.first()).filter(|(cost, best)| cost - best.cost_per_run >= 0.01);
        if let Some((cost, best)) = saving {
            let saved = to_the_cent(cost - best.cost_per_run);
            let sentence =
                format!("On today's nodes a run costs {}, so this plan saves {saved}.", to_the_cent(cost));
            section.details.insert(1, sentence);
        }
        let workers = if is_known { plural(nodes, "node") } else { "–".to_owned() };
        let [time, cost] =
            [time_s.map(duration), cost.map(to_the_cent)].map(|cell| cell.unwrap_or("–".to_owned()));
        listing.push(
            Some(candidate),
            vec![
                "Today".to_owned(),
                workers,
                executors(sizer, today),
                time,
                tightest(goals, assessment),
                cost,
            ],
        );
    }
    if let Some(best) = offers.plans.first() {
        let title = if other_words.is_some() {
            "The new command line"
        } else {
            "The new command line. Replace app.jar with your other options, your jar or script, and its arguments"
        };
        section.blocks.push(Block::Code(title.to_owned(), sizing_command(sizer, best, other_words)));
        let bar = |offer: &Offer| Bar {
            label: sizer.describe(offer.rental),
            value: offer.cost_per_run,
            text: to_the_cent(offer.cost_per_run),
            tone: Tone::Plain,
        };
        section
            .blocks
            .push(Block::Chart(Chart::rows("Cost per run", offers.plans.iter().map(bar).collect())));
    }
    section.table(listing);
    section.assumed = assumed(sizer);
    section
}

fn proof(sizer: &Sizer, offers: &Offers) -> String {
    let among =
        format!("{} of machines and executors", plural(sizer.rentals().count() as u64, "combination"));
    match (offers.is_proved, offers.plans.is_empty()) {
        (true, false) => format!("Proved the cheapest of {among}."),
        (true, true) => format!("Proved: all {among} were ruled out."),
        (false, _) => format!("This is the best that was found among {among}. A cheaper one may exist."),
    }
}

fn assumed(sizer: &Sizer) -> Vec<String> {
    let (terms, platform) = (&sizer.terms, Platform::of(&sizer.today));
    let primary = format!(
        "{} at {}",
        terms.primary.instance_type.as_deref().unwrap_or_default(),
        hourly(sizing::hourly(&sizer.today, &terms.primary))
    );
    let types: Vec<_> =
        sizer.machines.iter().filter_map(|machine| machine.instance_type.as_deref()).collect();
    let mut assumed = vec![
        format!(
            "The cluster is rented for this one run. It has only the default queue, so the new line has no --queue. Its workers and a primary node ({primary}) are paid for from {} before the job is submitted until it ends. That start-up is not part of the {}.",
            duration(terms.startup_s),
            duration(sizer.size.within_s)
        ),
        "A task takes as long on every type of machine as it does today, and gets as much memory as it does today."
            .to_owned(),
        format!(
            "The search covers up to {MOST_NODES} nodes of {}, with executors of up to 8 cores or of today's size.",
            types.join(", ")
        ),
    ];
    assumed.extend((terms.spot_discount_percent > 0.0).then(|| {
        format!(
            "Spot nodes cost {} less, and each is interrupted {} times an hour on average. One node stays on demand, and the slowest of several random trials counts.",
            units::percent(terms.spot_discount_percent / 100.0),
            units::number(terms.spot_losses_per_hour, 3)
        )
    }));
    assumed.extend((!matches!(platform.vendor, Vendor::Emr | Vendor::Dataproc)).then(|| {
        "The new cluster's yarn.scheduler.maximum-allocation-mb and -vcores are set to the size of a node, so that YARN accepts the executors.".to_owned()
    }));
    let fee = platform.explain_fee().unwrap_or(
        "The platform is neither EMR nor Dataproc, so no service's fee is added unless you have given one.",
    );
    assumed.extend([PRICE_SOURCE, fee, NOT_SIZED].map(str::to_owned));
    assumed
}
