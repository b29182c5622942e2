//! When rounds fall. One that is due between two seconds runs at the later, and reads that as the time.

use crate::scenario::Seconds;

pub fn millis(seconds: Seconds) -> i64 {
    i64::from(seconds) * 1000
}

fn second_at_or_after(ms: i64) -> Seconds {
    Seconds::try_from(ms.max(0).unsigned_abs().div_ceil(1000)).unwrap_or(Seconds::MAX)
}

#[derive(Clone, Copy)]
pub struct Schedule {
    pub last_s: Option<Seconds>,
    next_ms: i64,
    interval_ms: i64,
}

impl Schedule {
    pub fn starting(now_s: Seconds, interval_ms: i64) -> Self {
        Self { last_s: None, next_ms: millis(now_s), interval_ms: interval_ms.max(1) }
    }

    pub fn is_due(&self, now_s: Seconds) -> bool {
        self.next_ms <= millis(now_s)
    }

    pub fn next_s(&self) -> Seconds {
        second_at_or_after(self.next_ms)
    }

    /// Counts one round, which runs now. The timer learns of a new interval only at its next tick.
    pub fn step(&mut self, now_s: Seconds, interval_ms: i64) {
        self.next_ms = self.next_ms.saturating_add(self.interval_ms);
        self.interval_ms = interval_ms.max(1);
        self.last_s = Some(now_s);
    }

    /// Counts all rounds up to and in second `until_s`, and returns the second of the last, if there is one.
    pub fn pass(&mut self, until_s: Seconds) -> Option<Seconds> {
        if !self.is_due(until_s) {
            return None;
        }
        let last_ms = millis(until_s) - (millis(until_s) - self.next_ms) % self.interval_ms;
        self.next_ms = last_ms.saturating_add(self.interval_ms);
        self.last_s = Some(second_at_or_after(last_ms));
        self.last_s
    }

    /// The second of the first round to come that reads a time of `ms` or later.
    pub fn first_from(mut self, ms: i64) -> Seconds {
        self.pass(second_at_or_after(ms).saturating_sub(1));
        self.next_s()
    }
}
