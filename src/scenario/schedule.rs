//! Cron schedules, and the seconds at which they are due.

use std::collections::BTreeMap;

use croner::parser::{self, CronParser};
use croner::{CronPattern, Weekday};

use super::{App, Clock, Scenario, Seconds, limits};

/// No cron expression is this long.
const LONGEST_BYTES: usize = 400;
const WEEKDAYS: [Weekday; 7] = [
    Weekday::Monday,
    Weekday::Tuesday,
    Weekday::Wednesday,
    Weekday::Thursday,
    Weekday::Friday,
    Weekday::Saturday,
    Weekday::Sunday,
];

/// A cron expression of five fields, or a nickname such as `@hourly`.
pub struct Schedule {
    pattern: CronPattern,
    /// Whether its minute or its hour starts with `*`.
    is_periodic: bool,
}

impl Schedule {
    /// The error says what to write instead.
    pub fn parse(text: &str) -> Result<Self, String> {
        const ADVICE: &str = "write minute, hour, day, month and weekday, as in `30 2 * * *`, or `@hourly`, `@daily`, \
            `@weekly` or `@monthly`";
        let fields: Vec<&str> = text.split_whitespace().take(6).collect();
        let is_nickname = matches!(fields[..], [only] if only.starts_with('@'));
        if text.len() > LONGEST_BYTES || fields.len() != 5 && !is_nickname {
            return Err(format!("that is not a cron schedule; {ADVICE}"));
        }
        let parser = CronParser::builder().seconds(parser::Seconds::Optional).sloppy_ranges(true).build();
        let cron = parser.parse(text).map_err(|_| format!("cron cannot read that; {ADVICE}"))?;
        let is_periodic = fields
            .iter()
            .take(2)
            .any(|field| field.starts_with('*') || field.eq_ignore_ascii_case("@hourly"));
        Ok(Self { pattern: cron.pattern, is_periodic })
    }

    /// The seconds before `end_s` at which it is due, in order.
    ///
    /// Agrees with Vixie cron on daylight saving. A periodic job follows the clock as it is. Any other runs once when
    /// its time comes twice, and right after the jump when its time is skipped.
    pub fn times(&self, clock: Clock, end_s: Seconds) -> Vec<Seconds> {
        let pattern = &self.pattern;
        let minutes: Vec<u32> =
            (0..60).filter(|&minute| pattern.minute_match(minute).unwrap_or(false)).collect();
        let hours = (0..24).filter(|&hour| pattern.hour_match(hour).unwrap_or(false));
        let of_day: Vec<i64> = hours
            .flat_map(|hour| minutes.iter().map(move |minute| i64::from(hour * 3600 + minute * 60)))
            .collect();
        let mut times = Vec::new();
        for midnight_s in clock.midnights(0, end_s).filter(|&midnight_s| self.is_due_on(midnight_s)) {
            for local_s in of_day.iter().map(|time_s| midnight_s + time_s) {
                if self.is_periodic {
                    times.extend(clock.moments(local_s));
                } else {
                    times.push(clock.reaches(local_s));
                }
            }
        }
        let mut times: Vec<Seconds> =
            times.into_iter().filter_map(|at_s| at_s.try_into().ok()).filter(|&at_s| at_s < end_s).collect();
        times.sort_unstable();
        times.dedup();
        times
    }

    /// How many times it is due on an average day, over the four years from a clock's start.
    pub fn runs_per_day(&self, clock: Clock) -> f64 {
        const DAYS: i64 = 208 * 7;
        let minutes = (0..60).filter(|&minute| self.pattern.minute_match(minute).unwrap_or(false)).count();
        let hours = (0..24).filter(|&hour| self.pattern.hour_match(hour).unwrap_or(false)).count();
        let midnights = (0..DAYS).map(|day| (clock.day(0) + day) * i64::from(super::DAY_S));
        let days = midnights.filter(|&midnight_s| self.is_due_on(midnight_s)).count();
        (minutes * hours * days) as f64 / DAYS as f64
    }

    fn is_due_on(&self, midnight_s: i64) -> bool {
        let date = Clock::date_of(midnight_s);
        let (month, weekday) =
            (date.month() as u32, WEEKDAYS[date.weekday().to_monday_zero_offset() as usize]);
        self.pattern.month_match(month).unwrap_or(false)
            && self.pattern.day_match(date.year().into(), month, date.day() as u32, weekday).unwrap_or(false)
    }
}

/// When each of a scenario's schedules is due within its run.
pub struct Timetable<'a> {
    pub clock: Clock,
    times: BTreeMap<&'a str, Result<Vec<Seconds>, String>>,
}

impl<'a> Timetable<'a> {
    /// Past the limit on apps, the remaining schedules are not read.
    pub fn new(scenario: &'a Scenario) -> Self {
        let (clock, mut times, mut runs) = (scenario.clock(), BTreeMap::new(), 0);
        let end_s = scenario.duration_s.min(limits::DURATION_S);
        for app in scenario.apps.iter().filter(|app| app.is_scheduled()) {
            let read = || Ok(Schedule::parse(&app.schedule)?.times(clock, end_s));
            let due: &Result<Vec<Seconds>, String> = times.entry(app.schedule.as_str()).or_insert_with(read);
            runs += due.as_ref().map_or(0, |due| from(due, app.submit_s).len());
            if runs > limits::APPS as usize {
                break;
            }
        }
        Self { clock, times }
    }

    /// When an entry's schedule is due, from its `submit_s` on. Without a schedule that can be read, it never is.
    pub fn of(&self, app: &App) -> &[Seconds] {
        let times = self.times.get(app.schedule.as_str()).and_then(|times| times.as_ref().ok());
        times.map_or(&[], |times| from(times, app.submit_s))
    }

    /// Why an entry's schedule cannot be read.
    pub fn error(&self, app: &App) -> Option<&str> {
        self.times.get(app.schedule.as_str())?.as_ref().err().map(String::as_str)
    }
}

fn from(times: &[Seconds], first_s: Seconds) -> &[Seconds] {
    &times[times.partition_point(|&at_s| at_s < first_s)..]
}
