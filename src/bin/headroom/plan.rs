//! `headroom plan`.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use headroom::analysis::accuracy::Accuracy;
use headroom::analysis::plan::{self, Assessment, Assessor, Search, Space, Trial, Tried};
use headroom::scenario::{Place, Problem, Scenario, units};
use headroom::sim;
use rayon::prelude::*;
use serde::Serialize;

use crate::goals::{GoalReport, write_goals};
use crate::io::{self, Failure, Outcome};
use crate::machines::apply_prices;
use crate::print::{printable, write_accuracy, write_json};
use crate::progress::{Progress, check_interrupted, is_interrupted};
use crate::questions::{self, Asked};
use crate::{question_flags, study};

/// Find the cheapest clusters that meet a scenario's goals
///
/// With --growth, or `forecast` in its plan, find one for each month. With --tune-queues, change the queues' settings.
#[derive(clap::Args)]
#[command(mut_arg("drop", |drop| drop.conflicts_with_all(["types", "growth", "team_growth", "months", "grows", "lead_time", "tune_queues"])))]
pub struct Args {
    /// A scenario file with a `plan`, or `-` for standard input
    file: PathBuf,
    /// Compare these instance types, and mixes of them, in place of the unlabelled groups
    #[arg(long, value_name = "TYPE,...", value_delimiter = ',')]
    types: Vec<String>,
    /// A CSV file of your own prices for an hour: type, price and, if wanted, the service's fee
    #[arg(long, value_name = "FILE")]
    prices: Option<PathBuf>,
    #[command(flatten)]
    questions: question_flags::Args,
    /// Print JSON, with each plan's scenario
    #[arg(long)]
    json: bool,
    /// The threads to run on, by default one for each core. The answer is the same on any number
    #[arg(long)]
    threads: Option<NonZero<u8>>,
}

/// What `--json` prints. Fields may be added, but none is ever renamed or removed.
#[derive(Serialize)]
struct Answer {
    proved: bool,
    /// Whether Ctrl-C cut the search short.
    interrupted: bool,
    plans: Vec<PlanReport>,
    /// Only when there are no plans.
    nearest: Option<PlanReport>,
    accuracy: Accuracy,
}

#[derive(Serialize)]
pub struct PlanReport {
    /// Of the nodes that have a price. Each is null if it would stand only for nodes that have none.
    pub cost_per_hour: Option<f64>,
    added_cost_per_month: Option<f64>,
    unpriced_groups: Vec<String>,
    /// By group: the nodes beyond those owned.
    add: BTreeMap<String, u32>,
    seeds: u32,
    pub goals: Vec<GoalReport>,
    pub scenario: Scenario,
    #[serde(skip)]
    costs: String,
    #[serde(skip)]
    margin: Option<String>,
}

pub fn run(args: &Args) -> Outcome {
    let (file, mut today) = (&args.file, io::read_scenario(&args.file)?);
    apply_prices(args.prices.as_deref(), &mut today)?;
    io::check(file, &sim::check(&today).problems)?;
    let accuracy = Accuracy::of(&today, None);
    if !args.types.is_empty() {
        today.plan.get_or_insert_default().compare_types.clone_from(&args.types);
        today = plan::instance_types::compare(&today)
            .map_err(|cause| io::fail(file, &[Problem::error(Place::Whole, cause)]))?;
    }
    args.questions.apply(&mut today).map_err(|cause| study::refuse(file, cause))?;
    let drops = args.questions.drop.is_some();
    if drops || today.plan.as_ref().is_some_and(|plan| plan.forecast.is_some() || plan.tune_queues) {
        study::suggest_goals(file, &mut today);
        let today = Arc::new(today);
        return questions::run(&Asked { file, today, drops, json: args.json, threads: args.threads });
    }
    let today = Arc::new(today);
    io::check(file, &plan::problems(&today))?;
    let space = Space::new(today.clone()).map_err(|problems| io::fail(file, &problems))?;
    let refuse = |cause: String| io::fail(file, &[Problem::error(Place::Whole, cause)]);
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, |threads| threads.get().into()));
    let search =
        threads.build().map_err(|error| refuse(error.to_string()))?.install(|| search(space, &today));
    if let Some(problem) = search.problem().filter(|_| !is_interrupted()) {
        return Err(refuse(format!("no candidate runs: {problem}")));
    }
    let plans: Vec<_> = search.plans().into_iter().map(|tried| found(search.space(), tried)).collect();
    let nearest = search.nearest().filter(|_| plans.is_empty()).map(|tried| {
        // The search may not have asked why apps waited.
        let mut assessor = Assessor::new(search.space().scenario(&tried.candidate), false);
        let mut steps = std::iter::from_fn(|| (!is_interrupted()).then(|| assessor.step()));
        let assessment = steps.find_map(|step| step).unwrap_or_else(|| tried.assessment.clone());
        found(search.space(), &Tried { assessment, ..tried.clone() })
    });
    let answer =
        Answer { proved: search.is_proved(), interrupted: is_interrupted(), plans, nearest, accuracy };
    io::print(|out| {
        if args.json { write_json(out, &answer) } else { write_answer(out, &answer, &today, &search) }
    })?;
    check_interrupted()?;
    if answer.plans.is_empty() { Err(Failure::GoalMissed) } else { Ok(()) }
}

/// Searches until the answer is known or Ctrl-C is pressed.
fn search(space: Space, today: &Scenario) -> Search {
    let space = Arc::new(space);
    let mut search = Search::new(space.clone());
    let reporter = Reporter { progress: Progress::start(), space: &space, today, shown: Mutex::default() };
    while !is_interrupted()
        && let batch = search.next_batch()
        && !batch.is_empty()
    {
        let share = search.progress().share;
        // The bridge starts the trials in their order, which has the most promising first.
        let trials = batch.into_iter().enumerate().par_bridge();
        let mut results: Vec<_> =
            trials.filter_map(|(place, trial)| Some((place, reporter.run(&trial, share)?, trial))).collect();
        results.sort_by_key(|result| result.0);
        results.into_iter().for_each(|(_, assessment, trial)| search.record(trial, assessment));
    }
    search
}

/// Runs trials, and tells standard error of each better plan as soon as it is found.
struct Reporter<'a> {
    progress: Progress,
    space: &'a Space,
    today: &'a Scenario,
    shown: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    runs: u32,
    has_result: bool,
    best_per_hour: Option<f64>,
}

impl Reporter<'_> {
    /// None if Ctrl-C comes first.
    fn run(&self, trial: &Trial, share: f64) -> Option<Assessment> {
        let shown = || self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        let mut assessor = None;
        while !is_interrupted() {
            let new = || Assessor::new(self.space.scenario(&trial.candidate), trial.may_give_up);
            if let Some(assessment) = assessor.get_or_insert_with(new).step() {
                self.report(&mut shown(), trial, &assessment);
                return Some(assessment);
            }
            let runs = shown().runs;
            self.progress.update(share, &format!("{} run", units::plural(runs, "candidate")));
        }
        None
    }

    fn report(&self, shown: &mut Shown, trial: &Trial, assessment: &Assessment) {
        shown.runs += 1;
        let is_best = shown.best_per_hour.is_none_or(|best| assessment.cost_per_hour < best);
        let title = if assessment.is_met && is_best {
            shown.best_per_hour = Some(assessment.cost_per_hour);
            "Best so far"
        } else if !shown.has_result && assessment.seeds > 0 {
            "First result, which misses a goal"
        } else {
            return;
        };
        shown.has_result = true;
        let nodes = plan::changes(self.today, &self.space.scenario(&trial.candidate)).join("; ");
        self.progress.say(&format!("{title}: {nodes}, {}", monthly_cost(self.today, assessment)));
    }
}

/// What a plan costs beyond the nodes that are already owned.
fn monthly_cost(scenario: &Scenario, assessment: &Assessment) -> String {
    let owns = scenario.plan.as_ref().is_some_and(|plan| !plan.owned.is_empty());
    let added = plan::show_cost(assessment.added_per_month, assessment.adds_unpriced_nodes);
    format!("{added} a month{}", if owns { " for the added nodes" } else { "" })
}

fn found(space: &Space, Tried { candidate, assessment }: &Tried) -> PlanReport {
    PlanReport::new(space.scenario(candidate), assessment)
}

impl PlanReport {
    pub fn new(scenario: Scenario, assessment: &Assessment) -> Self {
        let plan = scenario.plan.clone().unwrap_or_default();
        let owned = |name: &String| plan.owned.get(name).copied().unwrap_or(0);
        let has_unpriced = !assessment.unpriced_groups.is_empty();
        let known =
            |amount: f64, has_unpriced: bool| Some(amount).filter(|&amount| amount > 0.0 || !has_unpriced);
        let in_all = known(assessment.cost_per_hour, has_unpriced).map(|cost| {
            format!(
                ", {}{} an hour for all nodes",
                if has_unpriced { "over " } else { "" },
                units::to_the_cent(cost)
            )
        });
        Self {
            margin: plan::margin::explain(&plan.goals, &assessment.goals),
            cost_per_hour: known(assessment.cost_per_hour, has_unpriced),
            added_cost_per_month: known(assessment.added_per_month, assessment.adds_unpriced_nodes),
            unpriced_groups: assessment.unpriced_groups.clone(),
            costs: monthly_cost(&scenario, assessment) + &in_all.unwrap_or_default(),
            add: scenario
                .node_groups
                .iter()
                .map(|group| (group.name.clone(), group.count.saturating_sub(owned(&group.name))))
                .collect(),
            seeds: assessment.seeds,
            goals: plan
                .goals
                .iter()
                .zip(&assessment.goals)
                .map(|(goal, range)| GoalReport::new(goal, range))
                .collect(),
            scenario,
        }
    }
}

fn write_answer(
    out: &mut dyn Write,
    answer: &Answer,
    today: &Scenario,
    search: &Search,
) -> std::io::Result<()> {
    let verdict = match (answer.plans.is_empty(), answer.proved) {
        (false, true) => "Plan 1 is proved the cheapest",
        (false, false) => "These are the best plans found, not proved the cheapest",
        (true, true) => "No candidate meets the goals",
        (true, false) => "No plan was found, though not every candidate was ruled out",
    };
    let (size, run) = (units::number(search.space().size(), 0), units::count(search.progress().run));
    let candidates = printable(&plan::describe_candidates(search.space()));
    if answer.interrupted {
        writeln!(out, "Interrupted after {run} of {size} candidates. {verdict}.\n{candidates}")?;
    } else if search.space().size() <= 1.0 {
        let verdict = if answer.plans.is_empty() { "misses a goal" } else { "meets the goals" };
        writeln!(out, "The plan lets nothing vary, so only one cluster was simulated. It {verdict}.")?;
        writeln!(out, "To find the fewest nodes, add --growth 0 --months 0, or give the plan `counts`.")?;
    } else {
        writeln!(out, "{verdict}. Of {size} candidates, {run} had to be simulated.\n{candidates}")?;
    }
    let titles = (1..).map(|number| format!("Plan {number}"));
    for (title, found) in
        titles.zip(&answer.plans).chain(answer.nearest.iter().map(|found| ("The closest".to_owned(), found)))
    {
        let seeds =
            if found.seeds > 1 { format!(", over {} random trials", found.seeds) } else { String::new() };
        writeln!(out, "\n{title}: {}{seeds}", found.costs)?;
        for line in plan::changes(today, &found.scenario) {
            writeln!(out, "  {}", printable(&line))?;
        }
        write_goals(out, &found.goals)?;
        found.margin.iter().try_for_each(|margin| writeln!(out, "  {}", printable(margin)))?;
    }
    let needed_s = plan::needed_duration_s(today);
    if needed_s > today.duration_s {
        writeln!(out, "\nEach run lasts {}, to reach the latest deadline.", units::duration(needed_s))?;
    }
    writeln!(out, "\n{}", plan::NOT_SIZED)?;
    write_accuracy(out, &answer.accuracy)
}
