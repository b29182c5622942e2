//! `headroom plan` for a forecast, for tuning the queues, and for dropping nodes.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use headroom::analysis::accuracy::Accuracy;
use headroom::analysis::costs::HOURS_IN_MONTH;
use headroom::analysis::plan::Tried;
use headroom::analysis::plan::forecast::{Forecaster, Month};
use headroom::analysis::plan::removal::Remover;
use headroom::analysis::plan::study::Method;
use headroom::analysis::plan::tuning::Tuner;
use headroom::analysis::series::hundredths;
use headroom::formats::export::{Format, export};
use headroom::report::{Answerer, Order, Section, orders};
use headroom::scenario::Scenario;
use serde::Serialize;

use crate::goals::GoalReport;
use crate::io::{self, Failure, Outcome};
use crate::plan::PlanReport;
use crate::print::{write_accuracy, write_json};
use crate::progress::{check_interrupted, is_interrupted};
use crate::study::{finish, refuse, write_section};

/// What `--json` prints. Fields may be added, but none is ever renamed or removed.
#[derive(Default, Serialize)]
struct Answer {
    summary: String,
    details: Vec<String>,
    proved: bool,
    interrupted: bool,
    plans: Vec<PlanReport>,
    nearest: Option<PlanReport>,
    #[serde(flatten)]
    forecast: Option<ForecastReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    export: Option<Export>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drop: Option<DropReport>,
    accuracy: Accuracy,
    #[serde(skip)]
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct ForecastReport {
    forecast: Vec<MonthReport>,
    first_miss_month: Option<u32>,
    orders: Vec<Order>,
}

#[derive(Serialize)]
struct MonthReport {
    month: usize,
    growth: f64,
    /// These four are null or empty for a month without a plan.
    cost_per_month: Option<f64>,
    nodes: BTreeMap<String, u32>,
    goals: Vec<GoalReport>,
    scenario: Option<Scenario>,
    proved: bool,
}

#[derive(Serialize)]
struct Export {
    changes: Option<String>,
    scheduler_conf: Option<String>,
    scheduler_conf_rollback: Option<String>,
}

#[derive(Serialize)]
struct DropReport {
    nodes: u32,
    group: String,
    met: bool,
    saving_per_month: Option<f64>,
    most_nodes: Option<u32>,
}

/// How `plan` was called.
pub struct Asked<'a> {
    pub file: &'a Path,
    pub today: Arc<Scenario>,
    pub drops: bool,
    pub json: bool,
    pub threads: Option<NonZero<u8>>,
}

pub fn run(asked: &Asked) -> Outcome {
    let (today, plan) = (&asked.today, asked.today.plan.clone().unwrap_or_default());
    let mut answer = Answer { accuracy: Accuracy::of(today, None), ..Answer::default() };
    let refuse = |cause| refuse(asked.file, cause);
    if asked.drops {
        drop_nodes(asked, Remover::new(today.clone()).map_err(refuse)?, &mut answer);
    } else {
        let forecaster = plan.forecast.map(|_| Forecaster::new(today.clone())).transpose().map_err(refuse)?;
        let tuner = plan.tune_queues.then(|| Tuner::new(today.clone(), true)).transpose().map_err(refuse)?;
        forecaster.into_iter().for_each(|forecaster| forecast(asked, forecaster, &mut answer));
        tuner.into_iter().for_each(|tuner| tune(asked, tuner, &mut answer));
    }
    answer.summary =
        answer.sections.iter().map(|section| section.headline.as_str()).collect::<Vec<_>>().join(" ");
    answer.details = answer.sections.iter().flat_map(|section| section.details.clone()).collect();
    answer.interrupted = is_interrupted();
    io::print(|out| {
        if asked.json {
            return write_json(out, &answer);
        }
        for (place, section) in answer.sections.iter().enumerate() {
            out.write_all(if place > 0 { b"\n" } else { b"" })?;
            write_section(out, section)?;
        }
        write_accuracy(out, &answer.accuracy)
    })?;
    check_interrupted()?;
    let months = answer.forecast.iter().flat_map(|report| &report.forecast);
    if answer.plans.is_empty() || months.clone().any(|month| month.scenario.is_none()) {
        Err(Failure::GoalMissed)
    } else {
        Ok(())
    }
}

fn plan_of(method: &dyn Method, tried: &Tried) -> PlanReport {
    PlanReport::new(method.scenario(&tried.candidate), &tried.assessment)
}

fn forecast(asked: &Asked, forecaster: Forecaster, answer: &mut Answer) {
    let forecaster = Arc::new(forecaster);
    let study = finish(forecaster.clone(), asked.threads);
    let outlook = forecaster.outlook(&mut study.results());
    let month = |(month, found): (usize, &Month)| {
        let plan = found.best.as_ref().map(|best| plan_of(&*forecaster, best));
        let groups = plan.iter().flat_map(|plan| &plan.scenario.node_groups);
        let nodes = groups.map(|group| (group.name.clone(), group.slots())).collect();
        let cost_per_month =
            plan.as_ref().and_then(|plan| plan.cost_per_hour).map(|cost| hundredths(cost * HOURS_IN_MONTH));
        let (goals, scenario) = plan.map(|plan| (plan.goals, Some(plan.scenario))).unwrap_or_default();
        let growth = (forecaster.growth(month) * 1e6).round() / 1e6;
        MonthReport { month, growth, cost_per_month, nodes, goals, scenario, proved: found.is_proved }
    };
    answer.proved = outlook.months[0].is_proved;
    answer.plans = outlook.months[0].best.iter().map(|best| plan_of(&*forecaster, best)).collect();
    answer.nearest = outlook
        .largest
        .as_ref()
        .filter(|_| answer.plans.is_empty())
        .map(|largest| plan_of(&*forecaster, largest));
    answer.forecast = Some(ForecastReport {
        forecast: outlook.months.iter().enumerate().map(month).collect(),
        first_miss_month: outlook.first_miss.iter().flatten().map(|missed| missed.candidate[0]).next(),
        orders: orders(&forecaster, &outlook),
    });
    answer.sections.push((&*forecaster as &dyn Answerer).section(&study));
}

fn tune(asked: &Asked, tuner: Tuner, answer: &mut Answer) {
    let tuner = Arc::new(tuner);
    let study = finish(tuner.clone(), asked.threads);
    let tuned = tuner.tuned(&mut study.results());
    answer.proved = tuned.is_proved && tuner.clusters.is_none();
    answer.plans = tuned.best.iter().map(|best| plan_of(&*tuner, best)).collect();
    answer.nearest = tuned.nearest.as_ref().map(|nearest| plan_of(&*tuner, nearest));
    answer.export = answer.plans.first().map(|best| {
        let [changes, scheduler_conf, scheduler_conf_rollback] =
            [Format::Changes, Format::SchedulerConf, Format::SchedulerConfRollback].map(|format| {
                export(&best.scenario, format)
                    .ok()
                    .filter(|export| export.steps.len() <= 1)
                    .map(|export| export.text)
            });
        Export { changes, scheduler_conf, scheduler_conf_rollback }
    });
    answer.sections.push((&*tuner as &dyn Answerer).section(&study));
}

fn drop_nodes(asked: &Asked, remover: Remover, answer: &mut Answer) {
    let remover = Arc::new(remover);
    let study = finish(remover.clone(), asked.threads);
    let removed = remover.removed(&mut study.results());
    if let Some((today, without)) = removed.today.as_ref().zip(removed.without.as_ref()) {
        let (group, met) = (remover.group().name.clone(), without.assessment.is_met);
        let saving = (today.assessment.cost_per_hour - without.assessment.cost_per_hour) * HOURS_IN_MONTH;
        answer.drop = Some(DropReport {
            nodes: remover.nodes,
            saving_per_month: (!today.assessment.unpriced_groups.contains(&group))
                .then(|| hundredths(saving)),
            most_nodes: removed.most.map(|most| most.candidate[0]),
            group,
            met,
        });
        let plan = plan_of(&*remover, without);
        if met { answer.plans.push(plan) } else { answer.nearest = Some(plan) }
    }
    answer.sections.push((&*remover as &dyn Answerer).section(&study));
}
