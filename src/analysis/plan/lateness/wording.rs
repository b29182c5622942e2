//! A run's lateness in sentences and tables.

use super::{Lateness, Step};
use crate::analysis::table::{Cell, Table, Unit};
use crate::analysis::waits::{outcome_name, wait_name};
use crate::scenario::Seconds;
use crate::scenario::link::Selection;
use crate::scenario::units::duration;
use crate::sim::Outcome;

impl Lateness {
    /// When it was due and when it ended, beside its deadline.
    pub fn headline(&self) -> String {
        let (due, end) = (self.clock.show(self.due_s), self.clock.show(self.end_s));
        let ended = match self.outcome {
            None if self.split.submit_s.is_none() => format!("has not been submitted by {end}"),
            None => format!("is unfinished at {end}"),
            Some(Outcome::Rejected) => format!("was rejected at {end}"),
            outcome => format!("{} at {end}", outcome_name(outcome)),
        };
        let deadline = self.deadline_s.map_or(".".to_owned(), |deadline_s| {
            let (at, by) = (self.clock.show(deadline_s), duration(deadline_s.abs_diff(self.end_s)));
            match self.outcome {
                Some(Outcome::Completed) if self.end_s > deadline_s => {
                    format!(", {by} after its deadline of {at}.")
                }
                Some(Outcome::Completed) => format!(", {by} before its deadline of {at}."),
                _ => format!(". Its deadline is {at}."),
            }
        });
        format!("“{}” was due to start at {due} and {ended}{deadline}", self.app)
    }

    /// What the critical path as a whole lost to YARN, and whether more room could meet the deadline.
    pub fn verdict(&self) -> String {
        let lost_s: Seconds = self.path.iter().map(Step::all_yarn_s).sum();
        let whose = if self.path.len() > 1 { "The jobs on its critical path" } else { "It" };
        let lost = format!("{whose} lost {} waiting for YARN.", duration(lost_s));
        if self.outcome != Some(Outcome::Completed) {
            return lost;
        }
        let earliest = self.clock.show(self.earliest_end_s);
        match self.deadline_s {
            Some(deadline_s) if self.earliest_end_s > deadline_s => format!(
                "{lost} Even without any wait it would end at {earliest}, so more nodes alone cannot meet the \
                 deadline. The jobs need more executors, less work or an earlier start."
            ),
            _ => format!("{lost} Without any wait, it could end at {earliest} at best."),
        }
    }

    /// The parts of its time from when it was due, in order, without those that are 0.
    pub fn parts(&self) -> Vec<(String, Seconds)> {
        let split = &self.split;
        let before = [("Waiting for upstream jobs", split.upstream_s), ("Submitted late", split.delay_s)];
        let yarn = split
            .yarn_s
            .iter()
            .map(|&(wait, part_s)| (format!("Waiting for YARN: {}", wait_name(wait)), part_s));
        let after =
            [("Slowed by busy CPUs or killed containers", split.slowed_s), ("Its own run time", split.own_s)];
        let owned = |(name, part_s): (&str, Seconds)| (name.to_owned(), part_s);
        before.map(owned).into_iter().chain(yarn).chain(after.map(owned)).filter(|part| part.1 > 0).collect()
    }

    /// A row for each of [`Self::parts`].
    pub fn split_table(&self) -> Table<'static> {
        let all_s = f64::from(self.end_s.saturating_sub(self.due_s).max(1));
        let rows = self.parts().into_iter().map(|(name, part_s)| {
            (
                None,
                vec![
                    Cell::Text(name),
                    Cell::Number(part_s.into()),
                    Cell::Number(f64::from(part_s) * 100.0 / all_s),
                ],
            )
        });
        Table::of_rows(
            &[("Part", Unit::Text), ("Time", Unit::Duration), ("Share", Unit::Percent)],
            rows.collect(),
        )
    }

    /// A row for each app on the critical path.
    pub fn path_table(&self) -> Table<'static> {
        let time = |part_s: Seconds| Cell::number(Some(part_s).filter(|&part_s| part_s > 0));
        let rows = self.path.iter().map(|step| {
            let cells = vec![
                Cell::text(&step.app),
                Cell::Number(step.due_s.into()),
                Cell::Number(step.end_s.into()),
                time(step.upstream_s + step.delay_s),
                time(step.all_yarn_s()),
                Cell::text(step.yarn_s.first().map_or("", |part| wait_name(part.0))),
                time(step.slowed_s),
                time(step.own_s),
            ];
            (step.submit_s.map(|_| Selection::App(step.app.clone())), cells)
        });
        let columns = [
            ("App", Unit::Text),
            ("Due to start", Unit::Clock),
            ("Ended", Unit::Clock),
            ("Upstream wait", Unit::Duration),
            ("YARN wait", Unit::Duration),
            ("Main reason", Unit::Text),
            ("Slowdown", Unit::Duration),
            ("Own run time", Unit::Duration),
        ];
        Table::of_rows(&columns, rows.collect()).on(self.clock)
    }
}
