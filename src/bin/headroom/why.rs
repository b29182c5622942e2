//! `headroom why`.

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use headroom::analysis::accuracy::Accuracy;
use headroom::analysis::findings::{Finding, Findings, findings};
use headroom::analysis::fixes::Search;
use headroom::analysis::plan::lateness::{self, Lateness};
use headroom::analysis::plan::{GoalRun, run_past_end};
use headroom::analysis::target::Target;
use headroom::analysis::why::{Explainer, Explanation, Setting, refused};
use headroom::formats::diagnostics::{Diagnosis, diagnose_bytes};
use headroom::scenario::link::Selection;
use headroom::scenario::{App, Place, Problem, Scenario, Seconds, units};
use headroom::sim::{Run, Simulation};
use serde_json::{Value, json};

use crate::answer::{Answer, answer_json, round_json, write_explanation, write_fixes, write_round};
use crate::io::{self, Outcome};
use crate::late;
use crate::print::{printable, write_accuracy, write_json};
use crate::progress::{Progress, check_interrupted, is_interrupted};
use crate::run::{record_moments, start};

/// Explain what limits an app, a queue or a node, and search for changes that help
///
/// Without a subject, it prints the run's findings, each with its fixes. Ctrl-C prints the best so far.
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or the diagnostics of an app that stays ACCEPTED; `-` for standard input
    file: PathBuf,
    /// An app's name
    #[arg(long, group = "subject", value_name = "NAME")]
    app: Option<String>,
    /// A queue's name or full path
    #[arg(long, group = "subject", value_name = "NAME", requires = "at")]
    queue: Option<String>,
    /// A node's name, such as worker-1
    #[arg(long, group = "subject", value_name = "NAME", requires = "at")]
    node: Option<String>,
    /// A killed container, counted from 1 in order of time
    #[arg(long, group = "subject", value_name = "NUMBER", conflicts_with = "at")]
    kill: Option<u32>,
    /// Show the last round of preemption in detail
    #[arg(long, group = "subject", requires = "at")]
    preemption: bool,
    /// Split the time of an app, or of a job's worst run, along its critical path; without a name, that of the runs that are most late
    #[arg(long, group = "subject", value_name = "NAME", conflicts_with = "at")]
    late: Option<Option<String>>,
    /// The second to explain. For an app, the default is its longest wait or its failure
    #[arg(long, value_name = "SECONDS", requires = "subject")]
    at: Option<Seconds>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Outcome {
    let bytes = io::read(&args.file)?;
    let mut scenario = match Scenario::from_json(&bytes) {
        Ok(scenario) => Arc::new(scenario),
        Err(problem) => {
            return print_diagnosis(args, &bytes).unwrap_or_else(|| Err(io::fail(&args.file, &[problem])));
        }
    };
    drop(bytes);
    let simulation = match start(&args.file, scenario.clone()) {
        Ok(simulation) => simulation,
        Err(problems) => {
            let failure = io::fail(&args.file, &problems);
            if let Some(explanation) = refused(&scenario, &problems) {
                let target = Some(Target::for_app(args.app.as_deref().unwrap_or_default(), 0));
                let explanation = Explanation { target, ..explanation };
                Printer::new(args, &scenario, None).answer(Answer {
                    at_s: args.at,
                    explanation,
                    ..Answer::default()
                })?;
            }
            return Err(failure);
        }
    };
    let fail = |message: String| io::fail(&args.file, &[Problem::error(Place::Whole, message)]);
    let (mut run, mut replay) = record_moments(&args.file, simulation);
    // The last night's deadlines may lie past the end of the run.
    let has_ended = |name: &String| run.apps.iter().any(|app| app.name == *name && app.end.is_some());
    let may_go_on = is_about_apps(args) && !args.app.as_ref().is_some_and(has_ended);
    let longer = may_go_on.then(|| run_past_end(&scenario, &run)).flatten();
    let late = late_runs(args, &scenario, longer.as_ref().map_or(&run, GoalRun::run)).map_err(fail)?;
    if let Some(longer) = longer.filter(|_| args.app.is_some()) {
        Arc::make_mut(&mut scenario).duration_s = longer.run().until_s;
        let simulation =
            Simulation::new(scenario.clone()).map_err(|problems| io::fail(&args.file, &problems))?;
        (run, replay) = record_moments(&args.file, simulation);
    }
    if let Some(at_s) = args.at.filter(|&at_s| at_s > scenario.duration_s) {
        return Err(fail(format!(
            "second {at_s} is past the end of the run, at second {}",
            scenario.duration_s
        )));
    }
    if args.late.is_some() {
        return Printer::new(args, &scenario, Some(&run)).with_late(late)?.finish(json!({}));
    }
    let mut explainer = Explainer::new(&run, &mut replay);
    if args.preemption {
        let round = explainer.round(args.at.unwrap_or_default());
        return io::print(|out| {
            if args.json { write_json(out, &round_json(&round)) } else { write_round(out, &round, run.clock) }
        });
    }
    let Some((subject, at_s)) = subject(args, &explainer).map_err(fail)? else {
        let findings = findings(&mut explainer);
        return Printer::new(args, &scenario, Some(&run)).with_late(late)?.findings(findings);
    };
    let explanation = explainer.explain(&subject, at_s).unwrap_or_default();
    let answer = Answer {
        at_s: Some(at_s),
        explanation,
        advice: explainer.advice(&subject, at_s),
        ..Answer::default()
    };
    Printer::new(args, &scenario, Some(&run)).with_late(late)?.answer(answer)
}

fn is_about_apps(args: &Args) -> bool {
    args.queue.is_none() && args.node.is_none() && args.kill.is_none() && !args.preemption
}

/// The runs whose time is split: the one that is named, if it has a deadline or waited for another, or else the late ones.
fn late_runs(args: &Args, scenario: &Scenario, run: &Run) -> Result<Vec<Lateness>, String> {
    match (&args.late, &args.app) {
        (Some(Some(name)), _) => match lateness::explain(scenario, run, name) {
            Some(late) => Ok(vec![late]),
            None => Err(printable(&format!("the run has no app or job named `{name}`"))),
        },
        (Some(None), _) => Some(late::worst(scenario, run, true))
            .filter(|runs| !runs.is_empty())
            .ok_or_else(|| "no run has a deadline, so name an app or a job after --late".to_owned()),
        (None, Some(name)) => {
            let has_relations = scenario.plan.is_some() || scenario.apps.iter().any(App::waits_for_others);
            let late = has_relations.then(|| lateness::explain(scenario, run, name)).flatten();
            Ok(late.into_iter().filter(|late| late.deadline_s.is_some() || late.path.len() > 1).collect())
        }
        (None, None) => Ok(if is_about_apps(args) { late::worst(scenario, run, false) } else { Vec::new() }),
    }
}

/// None unless `bytes` are a ResourceManager's diagnostics.
fn print_diagnosis(args: &Args, bytes: &[u8]) -> Option<Outcome> {
    let Diagnosis { sentence, steps, property } = diagnose_bytes(bytes)?;
    let setting = property.map(|key| Setting {
        name: key.clone(),
        value: "its value is not in the message".to_owned(),
        place: Place::Property(key),
    });
    let answer = Answer {
        explanation: Explanation { sentence, steps, setting, ..Explanation::default() },
        ..Answer::default()
    };
    Some(io::print(|out| {
        if args.json {
            write_json(out, &answer_json(&answer))
        } else {
            write_explanation(out, &answer.explanation, "")
        }
    }))
}

/// What is asked about and at which second, or why the run has no such thing.
fn subject(args: &Args, explainer: &Explainer) -> Result<Option<(Selection, Seconds)>, String> {
    let (run, at_s) = (explainer.run, args.at.unwrap_or_default());
    let missing = |what: &str, name: &str, known: Vec<&String>| {
        let nearest = known.into_iter().min_by_key(|known| strsim::levenshtein(known, name));
        let hint = nearest.map(|known| format!("; the nearest is `{known}`")).unwrap_or_default();
        printable(&format!("the run has no {what} named `{name}`{hint}"))
    };
    Ok(Some(if let Some(name) = &args.app {
        let app = explainer
            .find_app(name)
            .ok_or_else(|| missing("app", name, run.apps.iter().map(|app| &app.name).collect()))?;
        (Selection::App(name.clone()), args.at.unwrap_or_else(|| explainer.most_relevant_s(app)))
    } else if let Some(name) = &args.queue {
        let paths = || run.queues.iter().map(|queue| &queue.path);
        match paths().filter(|path| *path == name || path.ends_with(&format!(".{name}"))).collect::<Vec<_>>()
            [..]
        {
            [] => return Err(missing("queue", name, paths().collect())),
            [first, .., last] if first != last => {
                return Err(printable(&format!("`{name}` could be {first} or {last}")));
            }
            [path, ..] => (Selection::Queue(path.clone()), at_s),
        }
    } else if let Some(name) = &args.node {
        let names = || run.nodes.iter().map(|node| &node.name);
        names().find(|known| *known == name).ok_or_else(|| missing("node", name, names().collect()))?;
        (Selection::Node(name.clone()), at_s)
    } else if let Some(number) = args.kill {
        let kill = number.checked_sub(1).and_then(|index| run.kills.get(index as usize));
        let kill = kill.ok_or_else(|| {
            format!(
                "there is no kill {number}: the run has {}",
                units::plural(run.kills.len() as u64, "kill")
            )
        })?;
        (Selection::Kill(number - 1), kill.at_s)
    } else {
        return Ok(None);
    }))
}

/// Prints answers. Text is printed as soon as it is known, and JSON at the end, whole.
struct Printer<'a> {
    scenario: &'a Arc<Scenario>,
    accuracy: Accuracy,
    is_json: bool,
    progress: Progress,
    late: Vec<Lateness>,
}

impl<'a> Printer<'a> {
    fn new(args: &Args, scenario: &'a Arc<Scenario>, run: Option<&Run>) -> Self {
        Self {
            scenario,
            accuracy: Accuracy::of(scenario, run),
            is_json: args.json,
            progress: Progress::start(),
            late: Vec::new(),
        }
    }

    fn with_late(self, late: Vec<Lateness>) -> Outcome<Self> {
        self.text(|out| late.iter().try_for_each(|late| late::write(out, late)))?;
        Ok(Self { late, ..self })
    }

    fn text(&self, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Outcome {
        if self.is_json { Ok(()) } else { self.progress.suspend(|| io::print(write)) }
    }

    fn finish(self, mut json: Value) -> Outcome {
        self.text(|out| write_accuracy(out, &self.accuracy))?;
        json["accuracy"] = json!(self.accuracy);
        json["late"] = self.late.iter().map(late::to_json).collect();
        drop(self.progress);
        if self.is_json {
            io::print(|out| write_json(out, &json))?;
        }
        check_interrupted()
    }

    fn answer(self, mut answer: Answer) -> Outcome {
        self.add_fixes(&mut answer, "", 0.0..1.0)?;
        self.finish(answer_json(&answer))
    }

    fn findings(self, Findings { health, findings }: Findings) -> Outcome {
        self.text(|out| health.iter().try_for_each(|health| writeln!(out, "{health}\n")))?;
        let (each, mut all) = (1.0 / findings.len() as f64, Vec::new());
        for Finding { severity, headline, example, explanation } in findings {
            self.text(|out| writeln!(out, "{}", printable(&headline)))?;
            let mut answer =
                Answer { at_s: example.map(|example| example.1), explanation, ..Answer::default() };
            let done = all.len() as f64 * each;
            self.add_fixes(&mut answer, "  ", done..done + each)?;
            self.text(|out| writeln!(out))?;
            let mut json = answer_json(&answer);
            (json["headline"], json["gravity"]) = (json!(headline), json!(severity));
            all.push(json);
        }
        self.finish(json!({"healthy": health.is_some(), "findings": all}))
    }

    /// Prints the explanation, searches until Ctrl-C, and prints the fixes. `part` is its part of all the work.
    fn add_fixes(&self, answer: &mut Answer, indent: &str, part: Range<f64>) -> Outcome {
        self.text(|out| write_explanation(out, &answer.explanation, indent))?;
        if let Some(target) = answer.explanation.target.clone() {
            let mut search = Search::new(self.scenario.clone(), target);
            while !is_interrupted() && !search.step() {
                let (runs, share) = search.progress();
                let message = format!(
                    "{} tried for this: {}",
                    units::plural(runs, "change"),
                    answer.explanation.sentence
                );
                self.progress.update(part.start + share * (part.end - part.start), &message);
            }
            answer.fixes = search.stop();
        }
        self.text(|out| write_fixes(out, answer, indent))
    }
}
