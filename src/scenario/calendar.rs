//! The date and the time zone of a scenario, and the wall clock that follows from them.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};

use super::{Seconds, is_default, limits, units};

pub const DAY_S: Seconds = 86_400;
pub const WEEK_S: Seconds = 7 * DAY_S;
const DAY: i64 = DAY_S as i64;

/// On each line, a rule in the form of POSIX's `TZ`, and the zones that follow it today. A test writes it from the IANA
/// database, whose whole history would be sixteen times as large. Every build has the same rules, whatever its system has.
const TIME_ZONES: &str = include_str!("time_zones.txt");
/// A Monday that is the first of its month, so that a week from it has the weekly and the monthly jobs.
const DEFAULT_START: &str = "2026-06-01";
const DEFAULT_START_S: i64 = 20_605 * DAY;
const OFFICE_HOURS: [u32; 2] = [9, 17];
const YEARS: std::ops::RangeInclusive<i16> = 1971..=2200;
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// When and where second 0 is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Calendar {
    /// The local date of second 0, with its time if that is not midnight: `2026-06-01` or `2026-06-01 08:30`.
    pub start: String,
    /// An IANA time zone, such as `Europe/Berlin`. Left out, UTC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time_zone: String,
    /// The hours at which offices open and close from Monday to Friday, which charts show. Left out, 9 and 17.
    #[serde(default, skip_serializing_if = "is_default")]
    pub office_hours: Option<[u32; 2]>,
}

impl Default for Calendar {
    fn default() -> Self {
        Self { start: DEFAULT_START.to_owned(), time_zone: String::new(), office_hours: None }
    }
}

impl Calendar {
    /// A calendar in UTC that starts so many seconds after 1970.
    pub fn starting_at(unix_s: i64) -> Option<Self> {
        let calendar = Self { start: start_text(unix_s), ..Self::default() };
        calendar.clock().is_ok().then_some(calendar)
    }

    /// The names of all time zones, in no order.
    pub fn time_zones() -> impl Iterator<Item = &'static str> {
        TIME_ZONES.lines().flat_map(|line| line.split(' ').skip(1))
    }

    pub fn zone_name(&self) -> &str {
        if self.time_zone.is_empty() { "UTC" } else { &self.time_zone }
    }

    pub fn office_hours(&self) -> [u32; 2] {
        self.office_hours.unwrap_or(OFFICE_HOURS)
    }

    /// The error has the field that is wrong, and the cause.
    pub fn clock(&self) -> Result<Clock, (&'static str, String)> {
        let (zone, start) = (self.zone()?, self.start_time()?);
        let start_s = start.as_second();
        let offset_s = |at: Timestamp| zone.to_offset(at).seconds();
        // No rule moves the clock twice in this time.
        let reach_s = i64::from(limits::DURATION_S) + 2 * DAY;
        let shift = zone.following(start).next().map(|change| change.timestamp());
        let shift = shift.filter(|at| at.as_second() - start_s <= reach_s);
        let office_hours = self.office_hours();
        if office_hours[0] > office_hours[1] || office_hours[1] > 24 {
            return Err((
                "office_hours",
                "give the hour of opening and a later one of closing, from 0 to 24".into(),
            ));
        }
        Ok(Clock {
            is_dated: true,
            start_s: start_s + i64::from(offset_s(start)),
            shift: shift.map(|at| ((at.as_second() - start_s) as Seconds, offset_s(at) - offset_s(start))),
            office_hours,
        })
    }

    /// The same moment of starting, as the clocks of another time zone show it.
    pub fn seen_from(&self, time_zone: &str) -> Result<Self, (&'static str, String)> {
        let (start, other) = (self.start_time()?, Self { time_zone: time_zone.to_owned(), ..self.clone() });
        let local_s = start.as_second() + i64::from(other.zone()?.to_offset(start).seconds());
        Ok(Self { start: start_text(local_s), ..other })
    }

    fn zone(&self) -> Result<TimeZone, (&'static str, String)> {
        let name = self.time_zone.trim();
        if name.is_empty() {
            return Ok(TimeZone::UTC);
        }
        let has_zone = |line: &&str| line.split(' ').skip(1).any(|known| known.eq_ignore_ascii_case(name));
        let rule = TIME_ZONES.lines().find(has_zone).and_then(|line| line.split(' ').next());
        rule.and_then(|rule| TimeZone::posix(rule).ok()).ok_or_else(|| {
            let name: String = name.chars().take(40).collect();
            let typed = name.to_ascii_lowercase().replace(' ', "_");
            let is_meant = |known: &&str| {
                let known = known.to_ascii_lowercase();
                known.ends_with(&format!("/{typed}"))
                    || strsim::levenshtein(&known, &typed) * 6 <= typed.len()
            };
            let cause = match Self::time_zones().find(is_meant) {
                Some(known) => format!("no time zone is named `{name}`; did you mean `{known}`?"),
                None => format!("no time zone is named `{name}`; give one such as `Europe/Berlin` or `UTC`"),
            };
            ("time_zone", cause)
        })
    }

    fn start_time(&self) -> Result<Timestamp, (&'static str, String)> {
        let (text, zone) = (self.start.trim(), self.zone()?);
        // An offset would be read and then passed over.
        let has_offset = text.contains(['+', '[']) || text.matches('-').count() != 2;
        let start =
            text.parse::<DateTime>().ok().filter(|start| !has_offset && YEARS.contains(&start.year()));
        start.and_then(|start| zone.to_timestamp(start).ok()).ok_or_else(|| {
            ("start", "give a date from 1971 to 2200, such as `2026-06-01` or `2026-06-01 08:30`".to_owned())
        })
    }
}

fn date_of(local_s: i64) -> Date {
    Offset::UTC.to_datetime(Timestamp::from_second(local_s).unwrap_or_default()).date()
}

fn start_text(local_s: i64) -> String {
    let date = date_of(local_s);
    let date = format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day());
    match TimeOfDay::of(local_s) {
        TimeOfDay(0) => date,
        time => format!("{date} {time}"),
    }
}

/// Turns seconds of a run into wall-clock time, and back. A local time counts the wall clock's seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    /// Without a calendar, moments are shown as the time since the start, and schedules run as in the default one.
    pub is_dated: bool,
    /// The local time of second 0.
    start_s: i64,
    /// The second at which daylight saving begins or ends, and the seconds by which the clock then moves.
    shift: Option<(Seconds, i32)>,
    office_hours: [u32; 2],
}

impl Default for Clock {
    fn default() -> Self {
        Self { is_dated: false, start_s: DEFAULT_START_S, shift: None, office_hours: OFFICE_HOURS }
    }
}

impl Clock {
    pub fn local_s(self, at_s: Seconds) -> i64 {
        let moved_s = self.shift.filter(|shift| at_s >= shift.0).map_or(0, |shift| shift.1);
        self.start_s + i64::from(at_s) + i64::from(moved_s)
    }

    /// The seconds, perhaps before the run, at which the clock shows a local time: none if daylight saving skips it,
    /// and two if it comes again.
    pub fn moments(self, local_s: i64) -> impl Iterator<Item = i64> {
        let at_s = local_s - self.start_s;
        let (shift_s, by_s) = self.shift.map_or((i64::MAX, 0), |(at_s, by_s)| (at_s.into(), by_s.into()));
        [Some(at_s).filter(|&at_s| at_s < shift_s), Some(at_s - by_s).filter(|&at_s| at_s >= shift_s)]
            .into_iter()
            .flatten()
    }

    /// The first second at which the clock shows a local time, or jumps over it.
    pub fn reaches(self, local_s: i64) -> i64 {
        self.moments(local_s).next().unwrap_or(self.shift.map_or(0, |shift| shift.0.into()))
    }

    /// The local time of each midnight, from that before `from_s` to that before `to_s`.
    pub fn midnights(self, from_s: Seconds, to_s: Seconds) -> impl Iterator<Item = i64> {
        // A clock that is put back over midnight has been in the next day already.
        let last =
            self.day(to_s).max(self.day(self.shift.map_or(0, |shift| shift.0.saturating_sub(1).min(to_s))));
        (self.day(from_s)..=last).map(|day| day * DAY)
    }

    /// The local day of a second, counted from 1970.
    pub fn day(self, at_s: Seconds) -> i64 {
        self.local_s(at_s).div_euclid(DAY)
    }

    /// The first second after `after_s` at which it is this time of day.
    pub fn next(self, time: TimeOfDay, after_s: Seconds) -> Seconds {
        let on_day = |day: i64| self.reaches(day * DAY + i64::from(time.0));
        let next_s = (self.day(after_s)..).map(on_day).find(|&at_s| at_s > after_s.into());
        next_s.and_then(|at_s| at_s.try_into().ok()).unwrap_or(Seconds::MAX)
    }

    pub fn date(self, at_s: Seconds) -> Date {
        date_of(self.local_s(at_s))
    }

    /// The date on which a local time falls.
    pub fn date_of(local_s: i64) -> Date {
        date_of(local_s)
    }

    pub fn time_of_day(self, at_s: Seconds) -> TimeOfDay {
        TimeOfDay::of(self.local_s(at_s))
    }

    /// From 0 for Monday to 6 for Sunday.
    pub fn weekday(self, at_s: Seconds) -> usize {
        weekday_of(self.local_s(at_s))
    }

    /// The office hours that lie between two seconds, from and to. There are none without a calendar.
    pub fn office_hours(self, from_s: Seconds, to_s: Seconds) -> Vec<(Seconds, Seconds)> {
        let weekdays =
            self.midnights(from_s, to_s).filter(|&local_s| self.is_dated && weekday_of(local_s) < 5);
        let hours = weekdays.map(|midnight_s| {
            let at_s = |hour: u32| {
                self.reaches(midnight_s + i64::from(hour) * 3600).clamp(from_s.into(), to_s.into())
            };
            (at_s(self.office_hours[0]) as Seconds, at_s(self.office_hours[1]) as Seconds)
        });
        hours.filter(|(opens_s, closes_s)| opens_s < closes_s).collect()
    }

    /// `Tue 2 Jun`.
    pub fn show_day(self, at_s: Seconds) -> String {
        let date = self.date(at_s);
        format!("{} {} {}", WEEKDAYS[self.weekday(at_s)], date.day(), MONTHS[date.month() as usize - 1])
    }

    /// Where there is little room: `Tue 06:10`, with any seconds if they are wanted. Without a calendar, as [`Self::show`].
    pub fn show_briefly(self, at_s: Seconds, has_seconds: bool) -> String {
        let time_s = self.time_of_day(at_s).0;
        let time = TimeOfDay(if has_seconds { time_s } else { time_s - time_s % 60 });
        if self.is_dated { format!("{} {time}", WEEKDAYS[self.weekday(at_s)]) } else { units::clock(at_s) }
    }

    /// A moment of a run: `Tue 2 Jun 06:10`, or without a calendar `0:10:40`.
    pub fn show(self, at_s: Seconds) -> String {
        if !self.is_dated {
            return units::clock(at_s);
        }
        let is_repeated = self.reaches(self.local_s(at_s)) < at_s.into();
        let again = if is_repeated { " (second time)" } else { "" };
        format!("{} {}{again}", self.show_day(at_s), self.time_of_day(at_s))
    }
}

fn weekday_of(local_s: i64) -> usize {
    // 1970 began on a Thursday.
    (local_s.div_euclid(DAY) + 3).rem_euclid(7) as usize
}

/// Seconds after midnight, written as `06:00` or `06:00:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeOfDay(pub Seconds);

impl TimeOfDay {
    pub fn of(local_s: i64) -> Self {
        Self(local_s.rem_euclid(DAY) as Seconds)
    }
}

impl std::fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:02}:{:02}", self.0 / 3600, self.0 / 60 % 60)?;
        if self.0.is_multiple_of(60) { Ok(()) } else { write!(f, ":{:02}", self.0 % 60) }
    }
}

impl From<TimeOfDay> for String {
    fn from(time: TimeOfDay) -> Self {
        time.to_string()
    }
}

impl TryFrom<String> for TimeOfDay {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let parts: Option<Vec<Seconds>> = text.trim().split(':').map(|part| part.parse().ok()).collect();
        match parts.as_deref() {
            Some(&[hours @ ..24, minutes @ ..60]) => Ok(Self(hours * 3600 + minutes * 60)),
            Some(&[hours @ ..24, minutes @ ..60, seconds @ ..60]) => {
                Ok(Self(hours * 3600 + minutes * 60 + seconds))
            }
            Some(&[24, 0]) => Ok(Self(0)),
            _ => Err("a time of day is written as 06:00 or 18:30"),
        }
    }
}
