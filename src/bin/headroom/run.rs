//! `headroom run`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use headroom::analysis::costs::Costs;
use headroom::analysis::findings::findings;
use headroom::analysis::listings;
use headroom::analysis::observed;
use headroom::analysis::waits::outcome_name;
use headroom::analysis::why::Explainer;
use headroom::config::Checked;
use headroom::scenario::{App, Place, Problem, Scenario, Severity, limits, units};
use headroom::sim::{self, DecisionLog, Decisions, LogWriter, Recorder, Replay, Run, Simulation};
use indicatif::ProgressBar;

use crate::goals::{GoalReport, write_goals};
use crate::io::{self, Failure, Outcome};
use crate::modelled;
use crate::print::{printable, write_accuracy, write_json, write_table};
use crate::progress::check_interrupted;
use crate::report::{Report, headline};
use crate::series::{self, Chart};
use crate::trials;

/// The simulated seconds between two looks at the clock, and at the log.
const STRIDE_S: u32 = 16;
const LOG_STRIDE_S: u32 = 4;
/// The decisions in a part of the log, and the parts that may wait to be written.
const PART_DECISIONS: usize = 1024;
const WAITING_PARTS: usize = 4;
/// How long a run goes on before it shows its progress, on a terminal.
const PATIENCE: Duration = Duration::from_secs(1);
/// The moments of a run that are kept, from which its findings are replayed.
const CHECKPOINTS: u32 = 32;
/// The apps that ended badly which the summary names.
const MOST_NAMED: usize = 10;
/// The apps whose simulated and observed times it lists.
const MOST_COMPARED: usize = 20;

/// Simulate a scenario, and print a summary by queue
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or `-` for standard input
    file: PathBuf,
    /// Print JSON, with every app
    #[arg(long)]
    json: bool,
    /// Print the scheduler's decisions as CSV
    #[arg(long, conflicts_with = "json")]
    decisions: bool,
    /// Print the numbers of one of the page's charts as CSV
    #[arg(long, value_name = "CHART", conflicts_with_all = ["json", "decisions"])]
    series: Option<Chart>,
    /// The resource of the allocation and queues charts
    #[arg(long, value_name = "NAME", default_value = "memory-mb", requires = "series")]
    resource: String,
    #[command(flatten)]
    trials: trials::Args,
    /// How the summary groups cost
    #[arg(long, value_name = "WHO", default_value = "team", conflicts_with_all = ["json", "decisions", "series"])]
    cost_by: Payer,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Payer {
    Team,
    Queue,
    User,
}

pub fn run(args: &Args) -> Outcome {
    if args.decisions {
        return print_decisions(&args.file);
    }
    let mut given = io::read_scenario(&args.file)?;
    args.trials.vary(&mut given);
    let given = Arc::new(given);
    let simulation = start(&args.file, given.clone()).map_err(|problems| io::fail(&args.file, &problems))?;
    let scenario = simulation.scenario().clone();
    if let Some(chart) = args.series {
        let run = record(&args.file, simulation);
        let csv = series::csv(&run, chart, &args.resource)
            .map_err(|cause| io::fail(&args.file, &[Problem::error(Place::Whole, printable(&cause))]))?;
        io::print(|out| out.write_all(csv.as_bytes()))?;
        return hold_to(&GoalReport::of_run(&scenario, &run));
    }
    let (run, mut replay) = record_moments(&args.file, simulation);
    let mut report = Report::of(&given, &run);
    report.findings = findings(&mut Explainer::new(&run, &mut replay));
    let chance = args.trials.seeds.map(|seeds| trials::run(&args.file, &given, seeds)).transpose()?;
    report.goals = match &chance {
        Some(chance) => GoalReport::of_chance(&scenario, chance),
        None => GoalReport::of_run(&scenario, &run),
    };
    io::print(|out| {
        if args.json {
            return write_json(out, &report);
        }
        write_summary(out, &run, &scenario, &report, args.cost_by)?;
        chance.iter().try_for_each(|chance| trials::write(out, &scenario, chance))
    })?;
    check_interrupted()?;
    hold_to(&report.goals)
}

fn hold_to(goals: &[GoalReport]) -> Outcome {
    if goals.iter().all(|goal| goal.met) { Ok(()) } else { Err(Failure::GoalMissed) }
}

/// A file's scenario as it is written, and its cluster before second 0. Its problems are reported.
pub fn load(file: &Path) -> Outcome<(Arc<Scenario>, Simulation)> {
    let scenario = Arc::new(io::read_scenario(file)?);
    let simulation = start(file, scenario.clone()).map_err(|problems| io::fail(file, &problems))?;
    Ok((scenario, simulation))
}

/// The same for a scenario that has been read. The problems of one that cannot run are left to the caller.
pub fn start(file: &Path, scenario: Arc<Scenario>) -> Result<Simulation, Vec<Problem>> {
    let Checked { config, problems } = sim::check(&scenario);
    let Some(config) = config else { return Err(problems) };
    io::report(file, &problems);
    Ok(Simulation::with(scenario, config))
}

/// Runs to the end, and reports what went wrong on the way.
pub fn record(file: &Path, simulation: Simulation) -> Run {
    record_with(file, simulation, &mut |_| {})
}

/// As [`record`], with the means to go back to any moment.
pub fn record_moments(file: &Path, simulation: Simulation) -> (Run, Replay) {
    let (mut replay, mut due_s) = (Replay::new(&simulation), 0);
    let run = record_with(file, simulation, &mut |simulation| {
        if simulation.next_s() >= due_s {
            due_s = simulation.next_s() + simulation.scenario().duration_s / CHECKPOINTS;
            replay.offer(simulation);
        }
    });
    (run, replay)
}

fn record_with(file: &Path, mut simulation: Simulation, look: &mut dyn FnMut(&Simulation)) -> Run {
    let (began, mut progress) = (Instant::now(), None);
    let mut recorder = Recorder::new(&simulation);
    while !simulation.is_done() {
        simulation.run_until(simulation.next_s() + STRIDE_S, &mut recorder);
        look(&simulation);
        if began.elapsed() > PATIENCE {
            let new_bar = || ProgressBar::new(simulation.scenario().duration_s.into());
            progress.get_or_insert_with(new_bar).set_position(simulation.next_s().into());
        }
    }
    progress.iter().for_each(ProgressBar::finish_and_clear);
    let run = recorder.finish();
    for (at_s, cause) in &run.refused_changes {
        warn(file, format!("Hadoop would refuse the change at second {at_s}, so it is not applied: {cause}"));
    }
    warn_of_limit(file, &simulation);
    run
}

fn warn(file: &Path, message: String) {
    io::report(file, &[Problem::new(Severity::Warning, Place::Whole, message)]);
}

fn warn_of_limit(file: &Path, simulation: &Simulation) {
    if simulation.has_reached_container_limit() {
        let (at_s, limit) = (simulation.next_s() - 1, units::count(limits::CONTAINERS));
        warn(file, format!("the run stopped at second {at_s}, at the limit of {limit} containers"));
    }
}

/// Has a second thread write the log as it grows, and records the run only if there are goals to hold it to.
fn print_decisions(file: &Path) -> Outcome {
    let mut simulation = match start(file, Arc::new(io::read_scenario(file)?)) {
        Ok(simulation) => simulation,
        Err(problems) => {
            let failure = io::fail(file, &problems);
            io::print(|out| {
                out.write_all(DecisionLog::of_refusal(&problems).unwrap_or_default().as_bytes())
            })?;
            return Err(failure);
        }
    };
    let has_goals = simulation.scenario().plan.as_ref().is_some_and(|plan| !plan.goals.is_empty());
    let mut observers = (Decisions::default(), has_goals.then(|| Recorder::new(&simulation)));
    let (parts, to_write) = mpsc::sync_channel(WAITING_PARTS);
    let writer = std::thread::spawn(move || {
        let mut log = LogWriter::default();
        io::print(|out| to_write.iter().try_for_each(|part| out.write_all(log.write(part).as_bytes())))
    });
    while !simulation.is_done() {
        simulation.run_until(simulation.next_s() + LOG_STRIDE_S, &mut observers);
        let is_due = observers.0.count() >= PART_DECISIONS || simulation.is_done();
        // The writer hangs up only when it has failed.
        if is_due && parts.send(observers.0.take()).is_err() {
            break;
        }
    }
    drop(parts);
    writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    warn_of_limit(file, &simulation);
    let goals =
        observers.1.map_or(Vec::new(), |recorder| GoalReport::of_run(simulation.scenario(), recorder.run()));
    // The process is about to end, which is quicker than freeing a cluster piece by piece.
    std::mem::forget(simulation);
    write_goals(&mut std::io::stderr(), &goals)?;
    hold_to(&goals)
}

/// By queue, and then the apps that differ most.
fn write_observed(out: &mut dyn Write, run: &Run, scenario: &Scenario) -> std::io::Result<()> {
    let mut pairs = observed::pairs(scenario, run);
    write_table(out, "Simulated against observed: median times", &observed::by_queue(&pairs, run), true)?;
    let mut title = "Simulated against observed, by app".to_owned();
    if pairs.len() > MOST_COMPARED {
        let distance = |pair: &observed::Pair| pair.difference.unwrap_or(0.0).abs();
        pairs.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        pairs.truncate(MOST_COMPARED);
        title += &format!(": the {MOST_COMPARED} that differ most. --json lists all");
    }
    write_table(out, &title, &observed::by_app(pairs, run), true)
}

/// Without prices or teams, a table by team would only repeat the summary by queue.
fn write_costs(out: &mut dyn Write, costs: &Costs, scenario: &Scenario, payer: Payer) -> std::io::Result<()> {
    let (by, shares) = match payer {
        Payer::Team => ("Team", &costs.teams),
        Payer::Queue => ("Queue", &costs.queues),
        Payer::User => ("User", &costs.users),
    };
    if costs.cost.is_some() || payer != Payer::Team || scenario.apps.iter().any(|app| !app.team.is_empty()) {
        write_table(out, &format!("Cost by {}", by.to_lowercase()), &costs.table(by, shares), true)?;
        write_table(out, "The jobs that waste most", &costs.waste_table(), true)?;
    }
    Ok(())
}

fn write_summary(
    out: &mut dyn Write,
    run: &Run,
    scenario: &Scenario,
    report: &Report,
    payer: Payer,
) -> std::io::Result<()> {
    writeln!(out, "{}\n\nFindings", headline(run))?;
    report.findings.health.iter().try_for_each(|health| writeln!(out, "  {health}"))?;
    for finding in &report.findings.findings {
        writeln!(out, "  {}", printable(&finding.headline))?;
        finding.explanation.property().iter().try_for_each(|key| writeln!(out, "    {}", printable(key)))?;
    }
    if report.findings.findings.iter().any(|finding| finding.explanation.target.is_some()) {
        writeln!(out, "  `headroom why` explains them, and searches for fixes.")?;
    }
    write_accuracy(out, &report.accuracy)?;
    if !report.goals.is_empty() {
        writeln!(out, "\nGoals")?;
        write_goals(out, &report.goals)?;
    }
    write_table(out, "Summary by queue", &listings::summary(&report.queues).on(run.clock), true)?;
    write_table(out, "Waiting time by reason", &listings::waiting(&report.queues), true)?;
    write_observed(out, run, scenario)?;
    modelled::write(out, run, scenario)?;
    write_costs(out, &report.costs, scenario, payer)?;
    if report.costs.cost.is_some() && scenario.apps.iter().any(App::is_scheduled) {
        writeln!(out, "\nThese costs end with the run. `headroom report` gives those of an average month.")?;
    }
    let bad_ends: Vec<_> = run.apps.iter().filter_map(|app| Some((&app.name, app.bad_end()?))).collect();
    if !bad_ends.is_empty() {
        writeln!(out, "\nApps that failed, expired or were rejected")?;
    }
    for (name, end) in bad_ends.iter().take(MOST_NAMED) {
        let (outcome, at) = (outcome_name(Some(end.outcome)), run.clock.show(end.at_s));
        writeln!(out, "  {}", printable(&format!("{name}: {outcome} at {at}. {}", end.cause)))?;
    }
    if bad_ends.len() > MOST_NAMED {
        writeln!(
            out,
            "  and {} more, which --json lists",
            units::count((bad_ends.len() - MOST_NAMED) as u64)
        )?;
    }
    Ok(())
}
