//! "How many nodes, and when?" in words.

use jiff::Span;
use serde::Serialize;

use super::goals::{is_priced, misses, monthly, tightest};
use super::{Answerer, Bar, Block, Chart, Listing, Section, Tone, Topic, assumptions};
use crate::analysis::costs::HOURS_IN_MONTH;
use crate::analysis::plan::forecast::{Forecaster, Outlook};
use crate::analysis::plan::study::Results;
use crate::analysis::plan::{Tried, dollars, goals_of, margin};
use crate::scenario::{Grows, NodeGroup, Scenario, units};

/// Nodes that a month needs beyond those of today and of all earlier months.
#[derive(Serialize)]
pub struct Order {
    pub month: u32,
    pub group: String,
    pub nodes: u32,
    /// The last day on which to order them, counted from month 0. Below 0, they will come too late.
    pub order_by_day: i64,
    /// That day's date, if the scenario has a calendar.
    pub order_by: Option<String>,
}

/// The day so many months and days after the calendar's start.
fn date(today: &Scenario, months: u32, days: i64) -> Option<jiff::civil::Date> {
    today.calendar.as_ref()?;
    today
        .clock()
        .date(0)
        .checked_add(Span::new().months(months))
        .ok()?
        .checked_add(Span::new().days(days))
        .ok()
}

pub fn orders(forecaster: &Forecaster, outlook: &Outlook) -> Vec<Order> {
    let (today, lead) = (&forecaster.today, i64::from(forecaster.forecast.lead_time_days));
    let (mut had, mut orders): (Vec<_>, _) =
        (today.node_groups.iter().map(NodeGroup::slots).collect(), Vec::new());
    // Nothing is ordered while today's nodes hold, even if another mix would be cheaper.
    // Nor is anything, until it is known when they stop holding.
    let first =
        outlook.first_miss.iter().flatten().next().map_or(usize::MAX, |missed| missed.candidate[0] as usize);
    for best in outlook.months.iter().skip(first).filter_map(|month| month.best.as_ref()) {
        let month = best.candidate[0];
        for (group, had) in forecaster.groups(&best.candidate).into_iter().zip(&mut had) {
            if group.slots() > *had {
                let by_calendar = date(today, month, 0)
                    .zip(date(today, 0, 0))
                    .map(|(then, now)| (then - now).get_days().into());
                orders.push(Order {
                    month,
                    group: group.name.clone(),
                    nodes: group.slots() - *had,
                    order_by_day: by_calendar.unwrap_or(i64::from(month) * HOURS_IN_MONTH as i64 / 24) - lead,
                    order_by: date(today, month, -lead).map(|date| date.to_string()),
                });
                *had = group.slots();
            }
        }
    }
    orders
}

impl Order {
    /// Such as `2 worker nodes by 2026-07-02`.
    fn describe(&self) -> String {
        format!("{} {}", units::plural(self.nodes, &format!("{} node", self.group)), self.when())
    }

    fn when(&self) -> String {
        match (self.order_by_day, &self.order_by) {
            (..=0, _) => "now".to_owned(),
            (_, Some(date)) => format!("by {date}"),
            (days, None) => format!("within {}", units::plural(days as u64, "day")),
        }
    }
}

fn month_name(today: &Scenario, month: u32) -> String {
    date(today, month, 0).map_or(month.to_string(), |date| format!("{month} ({date})"))
}

impl Answerer for Forecaster {
    fn answer(&self, results: &mut Results) -> Section {
        let outlook = self.outlook(results);
        if outlook.months.iter().all(|month| month.best.is_none() && !month.is_done) {
            return Section::unanswered(Topic::Forecast.title());
        }
        let orders = orders(self, &outlook);
        let (tone, headline) = headline(self, &outlook, &orders);
        let mut section = Section::new(Topic::Forecast.title(), tone, headline);
        section.details = details(self, &outlook, &orders);
        if outlook.months.iter().any(|month| month.best.is_some()) {
            section.blocks.push(Block::Chart(chart(self, &outlook)));
        }
        section.table(table(self, &outlook, &orders));
        section.details.extend(assumptions::warnings(&self.today));
        section.assumed = [assumed(self), assumptions(&self.today)].concat();
        section
    }
}

fn headline(forecaster: &Forecaster, outlook: &Outlook, orders: &[Order]) -> (Tone, String) {
    let (today, last) = (&forecaster.today, forecaster.forecast.months);
    let nodes = units::plural(forecaster.nodes(&[0]), "node");
    let (mut tone, mut sentences) = match &outlook.first_miss {
        None => (Tone::Warning, Vec::new()),
        Some(None) => (
            Tone::Good,
            vec![format!(
                "With today's {nodes}, the goals are met through month {}.",
                month_name(today, last)
            )],
        ),
        Some(Some(missed)) if missed.candidate[0] == 0 => {
            (Tone::Warning, vec![format!("With today's {nodes}, a goal is missed already.")])
        }
        Some(Some(missed)) => {
            let month = month_name(today, missed.candidate[0]);
            (Tone::Plain, vec![format!("With today's {nodes}, a goal is first missed in month {month}.")])
        }
    };
    sentences.extend(orders.first().map(|first| format!("Order {}.", first.describe())));
    if let Some(best) = outlook.months.iter().rev().find_map(|month| month.best.as_ref()) {
        let cost = if is_priced(&best.assessment) {
            format!(", at {} a month", monthly(&best.assessment))
        } else {
            String::new()
        };
        let nodes = units::plural(forecaster.nodes(&best.candidate), "node");
        let month = best.candidate[0];
        let bound = if outlook.months[month as usize].is_done { "" } else { "at most " };
        sentences.push(format!("Month {month} needs {bound}{nodes}{cost}."));
    }
    if let Some(month) = outlook.months.iter().position(|month| month.is_done && month.best.is_none()) {
        tone = Tone::Danger;
        sentences.push(format!("In month {month}, no cluster that was tried meets the goals."));
    }
    (tone, sentences.join(" "))
}

fn details(forecaster: &Forecaster, outlook: &Outlook, orders: &[Order]) -> Vec<String> {
    let (goals, mut details) = (goals_of(&forecaster.today), Vec::new());
    if let Some(Tried { candidate, assessment }) = &outlook.largest {
        let subject = format!(
            "Even with {} in month {},",
            units::plural(forecaster.nodes(candidate), "node"),
            candidate[0]
        );
        details.extend(misses(&subject, goals, assessment));
        details.push(match assessment.bottlenecks.lacks_room() {
            true => "The late apps are still waiting for resources. Raise the number of nodes that may be tried: under “What may vary” on the page, or in the plan's `counts`.".to_owned(),
            false => "More nodes would not help. Change the job, or its queue's limits."
                .to_owned(),
        });
    } else if let Some(Some(missed)) = &outlook.first_miss {
        let subject = format!("On today's nodes in month {},", missed.candidate[0]);
        details.extend(misses(&subject, goals, &missed.assessment).into_iter().take(1));
    }
    if let Some(late) = orders.first().filter(|first| first.order_by_day < 0 && first.month > 0) {
        details.push(format!(
            "Even if you order them now, the nodes will arrive {} late.",
            units::plural(-late.order_by_day as u64, "day")
        ));
    }
    if let Some((today, best)) = outlook.today.as_ref().zip(outlook.months[0].best.as_ref()) {
        let saving = (today.assessment.cost_per_hour - best.assessment.cost_per_hour) * HOURS_IN_MONTH;
        let nodes = units::plural(forecaster.nodes(&best.candidate), "node");
        details.extend((saving >= 1.0).then(|| {
            format!("Today's work needs only {nodes}, which would save {} a month.", dollars(saving))
        }));
    }
    let bests = || outlook.months.iter().filter_map(|month| month.best.as_ref());
    let tight = bests().filter(|best| margin::is_tight(goals, &best.assessment.goals)).count();
    if tight > 0 {
        details.push(format!(
            "The margin is tight in {}: a slightly slower run would miss a goal, so plan for a few extra nodes.",
            units::plural(tight as u64, "month")
        ));
    }
    details.extend(date(&forecaster.today, 0, 0).filter(|_| !orders.is_empty()).map(|start| {
        format!("Dates count from the start of the scenario's calendar, {start}, and not from today.")
    }));
    if outlook.months.iter().all(|month| month.is_done) && bests().next().is_some() {
        let (proved, among) =
            (outlook.months.iter().filter(|month| month.is_proved).count(), forecaster.clusters.describe());
        let some =
            format!(" For {}, every cheaper cluster was ruled out.", units::plural(proved as u64, "month"));
        details.push(match proved {
            _ if proved == outlook.months.len() => {
                format!("Proved for every month: no cheaper cluster with {among} meets the goals.")
            }
            _ => format!(
                "Each month shows the cheapest cluster that was found with {among}. The next smaller one misses a goal.{}",
                if proved > 0 { some.as_str() } else { "" }
            ),
        });
    }
    details
}

fn chart(forecaster: &Forecaster, outlook: &Outlook) -> Chart {
    let today = forecaster.nodes(&[0]);
    let bar = |(month, found): (usize, &crate::analysis::plan::forecast::Month)| {
        let nodes = found.best.as_ref().map(|best| forecaster.nodes(&best.candidate));
        let tone = if nodes.is_some_and(|nodes| nodes > today) { Tone::Warning } else { Tone::Plain };
        Bar {
            label: month.to_string(),
            value: nodes.unwrap_or(0).into(),
            text: nodes.map_or("–".to_owned(), units::count),
            tone,
        }
    };
    let rule = (today.into(), format!("today: {}", units::count(today)));
    Chart::columns("Nodes needed, by month", outlook.months.iter().enumerate().map(bar).collect(), Some(rule))
}

fn table(forecaster: &Forecaster, outlook: &Outlook, orders: &[Order]) -> Listing {
    let (today, goals) = (&forecaster.today, goals_of(&forecaster.today));
    let mut listing = Listing::new(
        "By month",
        &["Month", "#Growth", "#Nodes needed", "#Cost per month", "#Smallest margin", "Order"],
    );
    let mut push = |name: String, month: usize, tried: Option<&Tried>, orders: String| {
        let nodes = |tried: &Tried| match &forecaster.groups(&tried.candidate)[..] {
            [only] if only.instance_type == today.node_groups[0].instance_type => units::count(only.slots()),
            groups => {
                let groups = groups.iter().zip(&today.node_groups).filter(|(group, _)| group.slots() > 0);
                let name = |new: &NodeGroup, old: &NodeGroup| {
                    new.instance_type
                        .clone()
                        .filter(|_| new.instance_type != old.instance_type)
                        .unwrap_or(new.name.clone())
                };
                groups
                    .map(|(new, old)| format!("{} {}", new.slots(), name(new, old)))
                    .collect::<Vec<_>>()
                    .join(" + ")
            }
        };
        let cell = |show: &dyn Fn(&Tried) -> String| tried.map_or("–".to_owned(), show);
        let growth = forecaster.growth(month) - 1.0;
        let cells = vec![
            name,
            format!("{}{}", if growth > 0.0 { "+" } else { "" }, units::percent(growth)),
            cell(&nodes),
            cell(&|tried| {
                if is_priced(&tried.assessment) { monthly(&tried.assessment) } else { "unknown".to_owned() }
            }),
            cell(&|tried| tightest(goals, &tried.assessment)),
            orders,
        ];
        listing.push(tried.map(|tried| &tried.candidate), cells);
    };
    for (month, found) in outlook.months.iter().enumerate() {
        let due = orders.iter().filter(|order| order.month as usize == month);
        let due: Vec<_> = due.map(Order::describe).collect();
        push(month_name(today, month as u32), month, found.best.as_ref(), due.join("; "));
    }
    let missed = outlook.first_miss.iter().flatten().map(|missed| ("Today's nodes", missed));
    for (name, tried) in
        missed.chain(outlook.largest.iter().map(|largest| ("The largest cluster tried", largest)))
    {
        push(
            format!("{name} in month {}", tried.candidate[0]),
            tried.candidate[0] as usize,
            Some(tried),
            String::new(),
        );
    }
    listing
}

fn assumed(forecaster: &Forecaster) -> Vec<String> {
    let (forecast, rate) = (&forecaster.forecast, |percent: f64| units::percent(percent / 100.0));
    let teams: String = forecast
        .teams
        .iter()
        .map(|(team, &percent)| format!(", and that of {team} by {}", rate(percent)))
        .collect();
    let how = match forecast.grows {
        Grows::Data => {
            "as more data: each job has more tasks and proportionally more executors, both rounded up"
        }
        Grows::Jobs => "as more jobs: copies of today's, at the same times and with the same goals",
    };
    let mut assumed = vec![format!(
        "Work grows by {} a month{teams}, compounded, {how}.",
        rate(forecast.growth_percent_per_month)
    )];
    assumed.push(match forecast.lead_time_days {
        0 => "New nodes are available as soon as they are ordered.".to_owned(),
        days => format!("New nodes are available {} after they are ordered.", units::plural(days, "day")),
    });
    let is_tuned = forecaster.today.plan.as_ref().is_some_and(|plan| plan.tune_queues);
    assumed
        .extend(is_tuned.then(|| "The forecast uses today's queue settings, not the tuned ones.".to_owned()));
    assumed
}
