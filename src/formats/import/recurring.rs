//! Finds the recurring jobs in history: apps of one user whose names differ only in dates, ids and counters.

use std::collections::BTreeMap;

use super::names::Names;
use super::submission::AppId;
use crate::formats::privacy::HIDDEN;
use crate::scenario::App;

/// Numbers with this many digits in a row are dates, times or ids. Shorter ones may tell jobs apart, as in `shard_07`.
const STAMP_DIGITS: usize = 4;
/// An id in hexadecimal has at least this many digits.
const HEX_DIGITS: usize = 8;

/// Gives each observed app that has a namesake its `job`. It changes no simulation. Gives the number of jobs, and of their apps.
pub fn group(apps: &mut [App]) -> (u64, u64) {
    let (mut names, mut tally) = (Names::default(), (0, 0));
    // A short number is a counter only if the name does not recur with it.
    for least_digits in [STAMP_DIGITS, 1] {
        let mut groups = BTreeMap::<(String, &str), Vec<usize>>::new();
        for (index, app) in apps.iter().enumerate().filter(|(_, app)| is_candidate(app)) {
            groups.entry((stem(&app.name, least_digits), &app.user)).or_default().push(index);
        }
        groups.retain(|(stem, _), runs| {
            runs.len() > 1 && stem.replace(HIDDEN, "").contains(char::is_alphabetic)
        });
        let mut users = BTreeMap::<&str, usize>::new();
        groups.keys().for_each(|(stem, _)| *users.entry(stem).or_default() += 1);
        let named = groups.iter().map(|((stem, user), runs)| {
            (if users[stem.as_str()] > 1 { format!("{stem} ({user})") } else { stem.clone() }, runs.clone())
        });
        for (mut name, runs) in named.collect::<Vec<_>>() {
            names.make_unique(&mut name, " #");
            tally = (tally.0 + 1, tally.1 + runs.len() as u64);
            runs.into_iter().for_each(|index| apps[index].job.clone_from(&name));
        }
    }
    tally
}

fn is_candidate(app: &App) -> bool {
    app.observed.is_some() && app.job.is_empty() && AppId::parse(&app.name).is_none()
}

/// A name without each row of numbers that has at least so many digits, such as `2024-03-04T05:00`.
fn stem(name: &str, least_digits: usize) -> String {
    let is_mark = |next: char| !next.is_alphanumeric();
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).count();
    let is_hex = |word: &str| word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let (mut stem, mut numbers, mut is_id) = (String::new(), String::new(), false);
    for piece in name.split_inclusive(is_mark).chain([""]) {
        let word = piece.trim_end_matches(is_mark);
        let is_number =
            digits(word) > 0 && word.bytes().all(|byte| byte.is_ascii_digit() || b"TZ".contains(&byte));
        // The first part of a UUID tells that the shorter ones after it are no words.
        is_id = is_hex(word)
            && (word.len() >= HEX_DIGITS && digits(word) > 0 || is_id && word.len() >= 4 && !word.is_empty());
        if is_number || is_id {
            numbers += piece;
            continue;
        }
        if digits(&numbers) < least_digits && numbers.len() < HEX_DIGITS {
            stem += &numbers;
        }
        numbers.clear();
        // A date may be joined to a word, as in `load20240304`.
        let letters = word.trim_end_matches(|last: char| last.is_ascii_digit());
        let is_stamped = word.len() - letters.len() >= least_digits.max(STAMP_DIGITS);
        stem.extend([if is_stamped { letters } else { word }, &piece[word.len()..]]);
    }
    stem.trim_matches(|next: char| next.is_whitespace() || "-_.:=#@/,([".contains(next)).to_owned()
}
