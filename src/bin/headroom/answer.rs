//! Explanations, fixes and rounds of preemption as `why` prints them.

use std::io::{self, Write};

use headroom::analysis::fixes::{Fix, FixKind, Fixes, is_property, is_setting};
use headroom::analysis::table::{Cell, Sheet, Table};
use headroom::analysis::why::{Explanation, RoundReport};
use headroom::config::fair::ALLOCATIONS_FIELD;
use headroom::scenario::{Clock, PropertyEdits, Seconds};
use serde_json::{Value, json};

use crate::print::{printable, write_table};

/// An explanation with what would help.
#[derive(Default)]
pub struct Answer {
    pub at_s: Option<Seconds>,
    pub explanation: Explanation,
    pub fixes: Fixes,
    pub advice: Vec<String>,
}

/// What `--json` prints. Fields may be added, but none is ever renamed or removed.
pub fn answer_json(Answer { at_s, explanation, fixes, advice }: &Answer) -> Value {
    let fix_json = |fix: &Fix| {
        let (properties, fields): (PropertyEdits, PropertyEdits) =
            fix.edits.clone().into_iter().partition(|edit| is_property(&edit.0));
        let Fix { title, kind, gain, cost, next, .. } = fix;
        let mut json = json!({"title": title, "reach": kind, "properties": properties, "fields": fields, "gain": gain, "cost": cost, "next": next});
        if let Some(text) = &fix.allocation_file {
            json[ALLOCATIONS_FIELD] = json!(text);
        }
        json
    };
    let (settings, others): (Vec<_>, Vec<_>) =
        fixes.fixes.iter().partition(|fix| fix.edits.keys().all(|name| is_setting(name)));
    let [settings, others] =
        [settings, others].map(|fixes| fixes.into_iter().map(fix_json).collect::<Vec<_>>());
    json!({
        "at_s": at_s,
        "reason": explanation.sentence,
        "steps": explanation.steps,
        "property": explanation.property(),
        "setting": explanation.setting.as_ref().map(|setting| json!({"name": setting.name, "value": setting.value})),
        "fixes": settings,
        "other_changes": others,
        "notes": fixes.notes,
        "advice": advice,
    })
}

pub fn write_explanation(out: &mut dyn Write, explanation: &Explanation, indent: &str) -> io::Result<()> {
    writeln!(out, "{indent}{}", printable(&explanation.sentence))?;
    let binds = explanation
        .setting
        .iter()
        .map(|setting| format!("Limiting setting: {} ({})", setting.name, setting.value));
    let see = explanation.see.iter().map(|(at_s, what)| format!("{what}. See --at {at_s}."));
    explanation
        .steps
        .iter()
        .cloned()
        .chain(binds)
        .chain(see)
        .try_for_each(|line| writeln!(out, "{indent}  {}", printable(&line)))
}

/// What follows the explanation: its fixes, and the advice for its queue.
pub fn write_fixes(out: &mut dyn Write, answer: &Answer, indent: &str) -> io::Result<()> {
    let mut line = |text: String| writeln!(out, "{}", format!("{indent}{}", printable(&text)).trim_end());
    let (is_led_by_notes, notes) =
        (answer.fixes.fixes.first().is_none_or(|fix| fix.kind == FixKind::NotASetting), &answer.fixes.notes);
    let (before, after) = notes.split_at(usize::from(is_led_by_notes).min(notes.len()));
    before.iter().try_for_each(|note| [String::new(), note.clone()].into_iter().try_for_each(&mut line))?;
    for fix in &answer.fixes.fixes {
        line(String::new())?;
        line(format!("{}: {}", fix.kind.title(), fix.title))?;
        for (name, value) in &fix.edits {
            line(value.as_ref().map_or(format!("  remove {name}"), |value| format!("  {name}={value}")))?;
        }
        let measures = [("Gain", &fix.gain), ("Cost", &fix.cost), ("Next limit", &fix.next)];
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

pub fn round_json(round: &RoundReport) -> Value {
    const QUEUE_KEYS: [&str; 7] =
        ["queue", "used", "asked_for", "counted_as_pending", "guarantee", "ideal_share", "to_give_up"];
    const CONTAINER_KEYS: [&str; 8] = ["app", "queue", "node", "size", "for", "because", "marked", "fate"];
    let rows = |sheet: &Sheet, keys: &[&str]| -> Vec<Value> {
        let row = |cells: &[String]| keys.iter().zip(cells).map(|(&key, cell)| (key, json!(cell))).collect();
        sheet.rows.iter().map(|(_, cells)| row(cells)).collect()
    };
    let verdicts: Vec<_> = round
        .verdicts
        .iter()
        .map(|verdict| json!({"reason": verdict.sentence, "property": verdict.property()}))
        .collect();
    json!({"at_s": round.at_s, "verdicts": verdicts, "queues": rows(&round.shares, &QUEUE_KEYS), "containers": rows(&round.victims, &CONTAINER_KEYS)})
}

pub fn write_round(out: &mut dyn Write, round: &RoundReport, clock: Clock) -> io::Result<()> {
    round.at_s.iter().try_for_each(|&at_s| writeln!(out, "The round at {}", clock.show(at_s)))?;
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
