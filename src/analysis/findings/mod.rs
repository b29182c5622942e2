//! A run's few most important findings.

mod ends;
mod finding;
mod health;
mod memory;
mod shortfall;
mod sizes;
mod versions;
mod waits;

use finding::Symptom;
pub use finding::{Finding, Findings, Severity};

use super::why::Explainer;
use crate::config::Calculator;

/// The symptoms that are reported. More would not be read.
const MOST_PROBLEMS: usize = 6;
/// The symptoms that are explained to find so many different ones. Each costs a replay.
const MOST_SYMPTOMS: usize = 2 * MOST_PROBLEMS;

pub fn findings(explainer: &mut Explainer) -> Findings {
    let (run, scenario) = (explainer.run, explainer.scenario.clone());
    let counts_all = explainer.snapshot(0).scheduler.rules().calculator != Calculator::Memory;
    let mut symptoms = waits::symptoms(run, counts_all);
    symptoms.extend(ends::symptoms(explainer));
    symptoms
        .sort_by(|left, right| left.severity.cmp(&right.severity).then(right.weight.total_cmp(&left.weight)));

    let mut findings = explain(explainer, symptoms);
    let failures = findings.partition_point(|finding| finding.severity == Severity::Failure);
    let missed = health::missed_goals(explainer, &scenario).into_iter();
    findings.splice(failures..failures, missed.chain(health::refused_change(run, &scenario)));
    sizes::add(explainer, &mut findings);
    memory::add(explainer, &mut findings);
    findings.extend(health::imported_limits(&scenario, &findings));
    let mut health = None;
    if findings.iter().all(|finding| finding.severity == Severity::Note) {
        match health::health(explainer, &scenario) {
            Ok(sentence) => health = Some(sentence),
            Err(finding) => findings.push(*finding),
        }
    }
    versions::add(explainer, &mut findings);
    findings.sort_by_key(|finding| finding.severity);
    Findings { health, findings }
}

/// One setting that holds one app is one finding, however many ways it shows.
fn explain(explainer: &mut Explainer, symptoms: Vec<Symptom>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for Symptom { severity, headline, example, target, .. } in symptoms.into_iter().take(MOST_SYMPTOMS) {
        let mut explanation = explainer.explain(&example.0, example.1).unwrap_or_default();
        explanation.target = target.or(explanation.target);
        let is_same = |known: &Finding| {
            known.explanation.setting == explanation.setting
                && known.example.as_ref().is_some_and(|known| known.0 == example.0)
        };
        if !findings.iter().any(is_same) {
            findings.push(Finding { severity, headline, example: Some(example), explanation });
        }
        if findings.len() == MOST_PROBLEMS {
            break;
        }
    }
    findings
}
