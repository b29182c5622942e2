//! Containers that are not what was asked for: memory rounded up, and vcores that nobody counts.

use super::{Finding, Gravity};
use crate::analysis::fixes::{Aim, Goal};
use crate::analysis::series::{hundredths, peak_vcores};
use crate::analysis::waits::seconds_by_reason;
use crate::analysis::why::{CALCULATOR, Explanation, Inquiry, MINIMUM_MB, Scene, Setting, exact_memory};
use crate::config::Calculator;
use crate::scenario::App;
use crate::scenario::link::Selection;
use crate::scenario::units::{count, percent};
use crate::scheduler::AppId;
use crate::sim::Wait;
use crate::workload::parts;

/// The part of all memory held that rounding may take unremarked.
const ROUNDING: f64 = 0.1;
/// How many times over a node's vcores may be promised unremarked.
const OVERCOMMIT: i64 = 2;

pub(super) fn add(inquiry: &mut Inquiry, findings: &mut Vec<Finding>) {
    let is_told = findings.iter().any(|finding| finding.explanation.property() == Some(MINIMUM_MB));
    let scene = inquiry.scene(0);
    let (rounding, vcores) = (rounding(&scene).filter(|_| !is_told), vcores(&scene));
    if let Some((app, mut finding)) = rounding {
        let (run, record) = (inquiry.run, &inquiry.run.apps[app.index()]);
        let waiting_s = seconds_by_reason(record, run.until_s);
        let for_room_s: u64 = [Wait::UserLimit, Wait::QueueMaximum, Wait::ClusterFull, Wait::Fragments]
            .map(|wait| waiting_s[wait as usize])
            .iter()
            .sum();
        if let Some((at_s, ..)) = inquiry.longest_wait(app).filter(|_| for_room_s > 10) {
            finding.gravity = Gravity::Waste;
            finding.example = Some((Selection::App(record.name.clone()), at_s));
            finding.explanation.goal = Some(Goal {
                queue: Some("root".to_owned()),
                aim: Aim::Rounding,
                ..Goal::for_app(&record.name, at_s)
            });
        }
        findings.push(finding);
    }
    findings.extend(vcores);
}

fn note(scene: &Scene, headline: String, sentence: String, key: &str) -> Finding {
    let setting = Some(Setting::of(key, &scene.scenario.properties));
    Finding {
        gravity: Gravity::Note,
        headline,
        example: None,
        explanation: Explanation { sentence, setting, ..Explanation::default() },
    }
}

/// An app's memory is taken to be held by its kinds of task in equal numbers.
fn rounding(scene: &Scene) -> Option<(AppId, Finding)> {
    let config = scene.scheduler.config();
    let sizes_mb = |entry: usize| {
        let tasks = parts(&scene.scenario.apps[entry]).into_iter().skip(1);
        tasks
            .filter_map(|part| Some((i64::from(part.memory_mb), part.granted(config)?.memory_mb())))
            .collect::<Vec<_>>()
    };
    let excess = |entry: usize| {
        let (asked, granted) =
            sizes_mb(entry).iter().fold((0, 0), |sum, size| (sum.0 + size.0, sum.1 + size.1));
        (granted - asked) as f64 / granted.max(1) as f64
    };
    let excesses: Vec<f64> = (0..scene.scenario.apps.len()).map(excess).collect();
    let lost = |app: usize| {
        scene.run.apps[app].memory_mb_seconds as f64 * excesses[scene.run.apps[app].entry as usize]
    };
    let (apps, held) =
        (0..scene.run.apps.len(), scene.run.apps.iter().map(|app| app.memory_mb_seconds as f64).sum::<f64>());
    let share = apps.clone().map(lost).sum::<f64>() / held.max(1.0);
    let app = AppId(apps.max_by_key(|&app| lost(app) as u64).filter(|_| share >= ROUNDING)? as u32);
    let (asked, granted) = sizes_mb(scene.entry(app).0).into_iter().max_by_key(|size| size.1 - size.0)?;
    let [asked, granted, step] = [asked, granted, config.minimum_allocation.memory_mb()].map(exact_memory);
    let headline = format!(
        "Rounding requests up takes about {} of the memory that containers hold.",
        percent(hundredths(share))
    );
    let sentence =
        format!("{} asks for {asked} and is granted {granted}, the next multiple of {step}.", scene.app(app));
    Some((app, note(scene, headline, sentence, MINIMUM_MB)))
}

fn vcores(scene: &Scene) -> Option<Finding> {
    let (at_s, used, offered) =
        peak_vcores(scene.run).filter(|_| scene.scheduler.rules().calculator == Calculator::Memory)?;
    let most = |app: &App| parts(app).iter().map(|part| part.vcores).max().filter(|&vcores| vcores > 1);
    let headline = match scene.scenario.apps.iter().find_map(|app| Some((&app.name, most(app)?))) {
        _ if used > offered * OVERCOMMIT => {
            format!(
                "Vcores are overcommitted: {} containers run on {} vcores.",
                count(used as u64),
                count(offered as u64)
            )
        }
        Some((name, vcores)) => {
            format!("Vcores are ignored: “{name}” asks for {vcores} in a container, and is granted 1.")
        }
        None => return None,
    };
    let sentence = "The default calculator counts memory alone: each container is booked as 1 vcore, and a node's vcores are never checked.";
    let mut finding = note(scene, headline, sentence.to_owned(), CALCULATOR);
    finding.explanation.goal = Some(Goal { at_s, aim: Aim::Vcores, ..Goal::default() });
    Some(finding)
}
