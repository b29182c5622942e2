//! Amounts as people read them. The page, the command line and the explanations all say them this way.

/// `512 MB`, `14 GB`, `1.5 GB`, `2.25 TB`. Units are powers of 1,024, as in YARN.
pub fn memory(mb: impl Into<i64>) -> String {
    let mb = mb.into() as f64;
    let (amount, unit) = match mb.abs() {
        0.0 => (0.0, "GB"),
        ..1024.0 => (mb, "MB"),
        ..1_048_576.0 => (mb / 1024.0, "GB"),
        _ => (mb / 1_048_576.0, "TB"),
    };
    let decimals = if amount.abs() < 10.0 { 2 } else { 1 };
    format!("{} {unit}", number(amount, decimals))
}

/// A length of time in its two largest units: `45 s`, `5 min 32 s`, `2 h 5 min`, `3 d`.
pub fn duration(seconds: impl Into<u64>) -> String {
    let s = seconds.into();
    let ((large, large_unit), (small, small_unit)) = match s {
        ..60 => ((s, "s"), (0, "")),
        60..3600 => ((s / 60, "min"), (s % 60, "s")),
        3600..86_400 => ((s / 3600, "h"), (s % 3600 / 60, "min")),
        _ => ((s / 86_400, "d"), (s % 86_400 / 3600, "h")),
    };
    match small {
        0 => format!("{} {large_unit}", count(large)),
        _ => format!("{} {large_unit} {small} {small_unit}", count(large)),
    }
}

/// The time since the start of a run: `0:05:32`, `2d 1:05:32`. Without its hours it could be read as a time of day.
/// [`Clock::show`](super::Clock::show) gives the date and time, where there is a calendar.
pub fn clock(at_s: u32) -> String {
    let (days, hours, minutes, seconds) = (at_s / 86_400, at_s / 3600 % 24, at_s / 60 % 60, at_s % 60);
    match days {
        0 => format!("{hours}:{minutes:02}:{seconds:02}"),
        _ => format!("{days}d {hours}:{minutes:02}:{seconds:02}"),
    }
}

/// A fraction of 1 as `40%` or `12.5%`. Very small shares keep two decimals.
pub fn percent(fraction: f64) -> String {
    format!("{}%", number(fraction * 100.0, if fraction.abs() < 0.01 { 2 } else { 1 }))
}

/// `14,336`.
pub fn count(n: impl Into<u64>) -> String {
    let mut digits = n.into().to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 node`, `3 nodes`, for nouns that take an `s`.
pub fn plural(n: impl Into<u64>, noun: &str) -> String {
    let n = n.into();
    format!("{} {noun}{}", count(n), if n == 1 { "" } else { "s" })
}

/// `a, b, c and 4 more`.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const NAMED: usize = 5;
    let names = Vec::from_iter(names);
    match names.split_at_checked(NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// `1,234.5`: rounded to at most `decimals` places, without trailing zeros.
pub fn number(value: f64, decimals: u32) -> String {
    let scale = 10u64.pow(decimals);
    let scaled = (value.abs() * scale as f64).round() as u64;
    let sign = if value < 0.0 && scaled > 0 { "-" } else { "" };
    let fraction = format!(".{:0width$}", scaled % scale, width = decimals as usize);
    format!("{sign}{}{}", count(scaled / scale), fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// `$1.60`, or with a third decimal where prices have one.
pub fn dollars(amount: f64) -> String {
    let text = number(amount, if amount < 10.0 { 3 } else { 2 });
    let decimals = text.split_once('.').map(|(_, decimals)| decimals.len());
    format!("${text}{}", if decimals == Some(1) { "0" } else { "" })
}

/// `$1,460.00`.
pub fn to_the_cent(amount: f64) -> String {
    let cents = (amount * 100.0).round() as u64;
    format!("${}.{:02}", count(cents / 100), cents % 100)
}

/// Text for a spreadsheet, which would run what starts like a formula, even after spaces or in full-width signs.
/// The conformance harness has the same rule in `Run.field`.
pub fn never_a_formula(text: String) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || text.starts_with(['\t', '\r', '\n']) { format!("'{text}") } else { text }
}
