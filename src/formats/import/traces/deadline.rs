//! The deadline of a job, which a scenario keeps as a goal.

use super::cells::{self, Parsed, TIMES};
use crate::scenario::{DAY_S, Goal, Seconds, TimeOfDay, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deadline {
    At(TimeOfDay),
    /// So long after each run is due.
    Within(Seconds),
}

impl Deadline {
    /// `06:00`, `6 AM`, `45 min`, `+2h` or `45 min after start`. `unit` is that of the heading, in seconds.
    pub fn parse(text: &str, unit: Option<f64>, separator: u8) -> Parsed<Self> {
        const ADVICE: &str = "write a time of day such as 06:00, or a length of time such as 45 min";
        let lower = text.trim().to_ascii_lowercase();
        let text = ["by ", "within ", "+"].iter().find_map(|word| lower.strip_prefix(word)).unwrap_or(&lower);
        let text = [" after start", " after its start"]
            .iter()
            .find_map(|end| text.strip_suffix(end))
            .unwrap_or(text);
        let is_length = text.len() < lower.len() && !lower.starts_with("by ");
        let hour = ["am", "pm"]
            .into_iter()
            .find_map(|half| Some(format!("{}:00 {half}", text.strip_suffix(half)?.trim())));
        let seconds = match hour
            .filter(|_| !text.contains(':'))
            .or(text.contains(':').then(|| text.to_owned()))
        {
            Some(clock) if is_length => cells::clock(&clock, false)?,
            Some(clock) => {
                let time_s = cells::clock(&clock, true).ok().filter(|&time_s| time_s <= DAY_S.into());
                return time_s.map(|time_s| Self::At(TimeOfDay::of(time_s as i64))).ok_or(ADVICE);
            }
            None if unit.is_none() && !text.ends_with(char::is_alphabetic) => return Err(ADVICE),
            None => cells::amount(text, separator, &TIMES, unit.unwrap_or(1.0), false).map_err(|_| ADVICE)?,
        };
        match seconds.round() as Seconds {
            time_s @ 1..=limits::DURATION_S => Ok(Self::Within(time_s)),
            _ => Err("a deadline must be from 1 second to 31 days after the start"),
        }
    }

    pub fn of(goal: &Goal) -> Option<Self> {
        goal.deadline.map(Self::At).or(goal.within_s.map(Self::Within))
    }

    /// `goal`, with this as its bound.
    pub fn in_goal(self, goal: Goal) -> Goal {
        match self {
            Self::At(time) => Goal { deadline: Some(time), within_s: None, ..goal },
            Self::Within(time_s) => Goal { deadline: None, within_s: Some(time_s), ..goal },
        }
    }

    /// Whether a goal is the deadline of just this job.
    pub(crate) fn is_own(goal: &Goal, job: &str) -> bool {
        goal.is_deadline() && goal.app == job && goal.queue.is_empty()
    }
}

impl std::fmt::Display for Deadline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::At(time) => time.fmt(f),
            Self::Within(time_s) => f.write_str(&time(time_s)),
        }
    }
}

/// A length of time to the second: `95 min`, `2 h` or `1 min 30 s`.
pub fn time(time_s: Seconds) -> String {
    match (time_s / 60, time_s % 60) {
        (0, seconds) => format!("{seconds} s"),
        (minutes, 0) if minutes.is_multiple_of(60) => format!("{} h", minutes / 60),
        (minutes, 0) => format!("{minutes} min"),
        (minutes, seconds) => format!("{minutes} min {seconds} s"),
    }
}
