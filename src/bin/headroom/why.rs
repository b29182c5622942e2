//! `headroom why`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use headroom::analysis::findings::{Finding, Findings, findings};
use headroom::analysis::fixes::{Fix, Fixes, Goal, Reach, Search, is_property};
use headroom::analysis::table::{Cell, Sheet, Table};
use headroom::analysis::why::{Explanation, Inquiry, OpenRound, refused};
use headroom::scenario::link::Selection;
use headroom::scenario::{Place, Problem, PropertyEdits, Scenario, Seconds, units};
use headroom::sim::Simulation;
use serde_json::{Value, json};

use crate::io::{self, Outcome};
use crate::report::{printable, write_json, write_table};
use crate::run::record_moments;

/// Say what holds an app, a queue or a node, and search for changes that help
///
/// Without a subject, it prints the run's findings, each with its fixes.
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or `-` for standard input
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
    /// Lay open the last round of preemption
    #[arg(long, group = "subject", requires = "at")]
    preemption: bool,
    /// The second to look at; left out for an app, its longest wait or its failure
    #[arg(long, value_name = "SECONDS", requires = "subject")]
    at: Option<Seconds>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// An explanation with what would help.
struct Answer {
    at_s: Option<Seconds>,
    explanation: Explanation,
    fixes: Fixes,
    advice: Vec<String>,
}

impl Answer {
    fn new(scenario: &Arc<Scenario>, at_s: Option<Seconds>, explanation: Explanation) -> Self {
        let fixes = explanation.goal.clone().map(|goal| Search::new(scenario.clone(), goal).finish());
        Self { at_s, explanation, fixes: fixes.unwrap_or_default(), advice: Vec::new() }
    }
}

pub fn run(args: &Args) -> Outcome {
    let scenario = Arc::new(io::read_scenario(&args.file)?);
    let simulation = match Simulation::new(scenario.clone()) {
        Ok(simulation) => simulation,
        Err(problems) => {
            let failure = io::fail(&args.file, &problems);
            if let Some(explanation) = refused(&scenario, &problems) {
                let goal = Some(Goal::for_app(args.app.as_deref().unwrap_or_default(), 0));
                print_answer(args, &Answer::new(&scenario, args.at, Explanation { goal, ..explanation }))?;
            }
            return Err(failure);
        }
    };
    io::report(&args.file, simulation.warnings());
    let fail = |message: String| io::fail(&args.file, &[Problem::error(Place::Whole, message)]);
    if let Some(at_s) = args.at.filter(|&at_s| at_s > scenario.duration_s) {
        return Err(fail(format!(
            "second {at_s} is past the end of the run, at second {}",
            scenario.duration_s
        )));
    }
    let (run, mut replay) = record_moments(&args.file, simulation);
    let mut inquiry = Inquiry::new(&run, &mut replay);
    if args.preemption {
        let round = inquiry.round(args.at.unwrap_or_default());
        return io::print(|out| {
            if args.json { write_json(out, &round_json(&round)) } else { write_round(out, &round) }
        });
    }
    let Some((subject, at_s)) = subject(args, &inquiry).map_err(fail)? else {
        return print_findings(args, &scenario, findings(&mut inquiry));
    };
    let answer = Answer::new(&scenario, Some(at_s), inquiry.explain(&subject, at_s).unwrap_or_default());
    print_answer(args, &Answer { advice: inquiry.advice(&subject, at_s), ..answer })
}

/// What is asked about and at which second, or why the run has no such thing.
fn subject(args: &Args, inquiry: &Inquiry) -> Result<Option<(Selection, Seconds)>, String> {
    let (run, at_s) = (inquiry.run, args.at.unwrap_or_default());
    let missing = |what: &str, name: &str, known: Vec<&String>| {
        let nearest = known.into_iter().min_by_key(|known| strsim::levenshtein(known, name));
        let hint = nearest.map(|known| format!("; the nearest is `{known}`")).unwrap_or_default();
        printable(&format!("the run has no {what} named `{name}`{hint}"))
    };
    Ok(Some(if let Some(name) = &args.app {
        let app = inquiry
            .find_app(name)
            .ok_or_else(|| missing("app", name, run.apps.iter().map(|app| &app.name).collect()))?;
        (Selection::App(name.clone()), args.at.unwrap_or_else(|| inquiry.telling_s(app)))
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

fn print_answer(args: &Args, answer: &Answer) -> Outcome {
    io::print(
        |out| if args.json { write_json(out, &answer_json(answer)) } else { write_answer(out, answer, "") },
    )
}

fn print_findings(args: &Args, scenario: &Arc<Scenario>, Findings { health, findings }: Findings) -> Outcome {
    let answer = |finding: &Finding| {
        Answer::new(scenario, finding.example.as_ref().map(|example| example.1), finding.explanation.clone())
    };
    io::print(|out| {
        if args.json {
            let with_fixes = |finding: &Finding| {
                let mut json = answer_json(&answer(finding));
                (json["headline"], json["gravity"]) = (json!(finding.headline), json!(finding.gravity));
                json
            };
            return write_json(
                out,
                &json!({"healthy": health.is_some(), "findings": findings.iter().map(with_fixes).collect::<Vec<_>>()}),
            );
        }
        health.iter().try_for_each(|health| writeln!(out, "{health}\n"))?;
        findings.iter().try_for_each(|finding| {
            writeln!(out, "{}", printable(&finding.headline))?;
            write_answer(out, &answer(finding), "  ")?;
            writeln!(out)
        })
    })
}

/// What `--json` prints. Fields may be added, but none is ever renamed or removed.
fn answer_json(Answer { at_s, explanation, fixes, advice }: &Answer) -> Value {
    let fix_json = |fix: &Fix| {
        let (properties, fields): (PropertyEdits, PropertyEdits) =
            fix.edits.clone().into_iter().partition(|edit| is_property(&edit.0));
        let Fix { title, reach, gain, cost, next, .. } = fix;
        json!({"title": title, "reach": reach, "properties": properties, "fields": fields, "gain": gain, "cost": cost, "next": next})
    };
    let (settings, others): (Vec<_>, Vec<_>) =
        fixes.fixes.iter().partition(|fix| fix.edits.keys().all(|name| is_property(name)));
    let [settings, others] =
        [settings, others].map(|fixes| fixes.into_iter().map(fix_json).collect::<Vec<_>>());
    json!({
        "at_s": at_s,
        "reason": explanation.sentence,
        "steps": explanation.steps,
        "property": explanation.property(),
        "fixes": settings,
        "other_changes": others,
        "notes": fixes.notes,
        "advice": advice,
    })
}

fn write_explanation(out: &mut dyn Write, explanation: &Explanation, indent: &str) -> std::io::Result<()> {
    writeln!(out, "{indent}{}", printable(&explanation.sentence))?;
    let binds =
        explanation.setting.iter().map(|setting| format!("Binds: {} ({})", setting.name, setting.value));
    let see = explanation.see.iter().map(|(at_s, what)| format!("{what}. See --at {at_s}."));
    explanation
        .steps
        .iter()
        .cloned()
        .chain(binds)
        .chain(see)
        .try_for_each(|line| writeln!(out, "{indent}  {}", printable(&line)))
}

fn write_answer(out: &mut dyn Write, answer: &Answer, indent: &str) -> std::io::Result<()> {
    write_explanation(out, &answer.explanation, indent)?;
    let mut line = |text: String| writeln!(out, "{}", format!("{indent}{}", printable(&text)).trim_end());
    let (is_led_by_notes, notes) =
        (answer.fixes.fixes.first().is_none_or(|fix| fix.reach == Reach::Elsewhere), &answer.fixes.notes);
    let (before, after) = notes.split_at(usize::from(is_led_by_notes).min(notes.len()));
    before.iter().try_for_each(|note| [String::new(), note.clone()].into_iter().try_for_each(&mut line))?;
    for fix in &answer.fixes.fixes {
        line(String::new())?;
        line(format!("{}: {}", fix.reach.title(), fix.title))?;
        for (name, value) in &fix.edits {
            line(value.as_ref().map_or(format!("  remove {name}"), |value| format!("  {name}={value}")))?;
        }
        let measures = [("Gain", &fix.gain), ("Cost", &fix.cost), ("Next", &fix.next)];
        measures
            .iter()
            .filter(|measure| !measure.1.is_empty())
            .try_for_each(|(title, text)| line(format!("  {title}: {text}")))?;
    }
    after.iter().try_for_each(|note| line(note.clone()))?;
    if !answer.advice.is_empty() {
        [String::new(), "Its queue, on an idle cluster".to_owned()].into_iter().try_for_each(&mut line)?;
    }
    answer.advice.iter().try_for_each(|advice| line(format!("  {advice}")))
}

fn round_json(round: &OpenRound) -> Value {
    let rows = |sheet: &Sheet| -> Vec<Value> {
        let keys = || sheet.columns.iter().map(|column| column.0.to_lowercase().replace(' ', "_"));
        sheet.rows.iter().map(|row| keys().zip(row.1.iter().map(|cell| json!(cell))).collect()).collect()
    };
    let verdicts: Vec<_> = round
        .verdicts
        .iter()
        .map(|verdict| json!({"reason": verdict.sentence, "property": verdict.property()}))
        .collect();
    json!({"at_s": round.at_s, "verdicts": verdicts, "queues": rows(&round.shares), "containers": rows(&round.victims)})
}

fn write_round(out: &mut dyn Write, round: &OpenRound) -> std::io::Result<()> {
    round.at_s.iter().try_for_each(|&at_s| writeln!(out, "The round at {}", units::clock(at_s)))?;
    round.verdicts.iter().try_for_each(|verdict| write_explanation(out, verdict, ""))?;
    for (title, sheet) in [("Queues", &round.shares), ("Marked containers", &round.victims)] {
        let columns: Vec<_> = sheet.columns.iter().map(|column| (column.0.as_str(), column.1)).collect();
        let rows = sheet
            .rows
            .iter()
            .map(|row| (None, row.1.iter().map(|cell| Cell::text(cell)).collect()))
            .collect();
        write_table(out, title, &Table::of_rows(&columns, rows), true)?;
    }
    Ok(())
}
