//! Keys that are not in the table: what they are, or what they were meant to be.

use std::collections::BTreeMap;

use crate::config::reader::{warning, with_value};
use crate::config::{LABELS_INFIX, MANAGED_TEMPLATE, PREFIX, TEMPLATES, table};
use crate::scenario::{Place, Problem, Properties, Repair, Severity};

/// Nothing longer is a misspelling of a key, or of a queue's path.
const LONGEST: usize = 300;

/// Settings that older releases, or their samples, had; and what took their place.
const RENAMED: [(&str, &str); 3] = [
    ("acl_administer_jobs", "acl_administer_queue"),
    ("acl_submit_jobs", "acl_submit_applications"),
    ("acl_administer_queues", "acl_administer_queue"),
];

/// With the `listed` queues, it looks for the key that was meant.
pub(super) fn problem(
    key: &str,
    properties: &Properties,
    listed: Option<&BTreeMap<String, usize>>,
) -> Option<Problem> {
    if listed.is_some() && is_variable(key, properties) {
        return None;
    }
    let removed = |message: &str| Some(with_value(warning(key, message.to_owned()), key, None));
    if let Some((_, successor)) = RENAMED.iter().find(|(old, _)| key.ends_with(old)) {
        return removed(&format!("Hadoop ignores this old key, and reads {successor} instead"));
    }
    if let Some(meant) = listed.filter(|_| key.len() <= LONGEST).and_then(|listed| meant(key, listed)) {
        let message = format!("Hadoop ignores this key; did you mean {meant}?");
        if properties.contains_key(&meant) {
            return removed(&message);
        }
        let properties = [(key.to_owned(), None), (meant, properties.get(key).cloned())].into();
        return Some(Problem {
            repair: Some(Repair { title: "Rename it".to_owned(), properties }),
            ..warning(key, message)
        });
    }
    if key.starts_with("mapred.capacity-scheduler.") {
        removed("YARN ignores the keys of Hadoop 1's scheduler")
    } else if table::is_kept(key) {
        removed("Apache Hadoop ignores this key, and so does Headroom; a vendor's build may read it")
    } else {
        let message = "Headroom does not know this setting, so it has no effect on the simulation";
        Some(Problem::new(Severity::NotSimulated, Place::Property(key.to_owned()), message))
    }
}

fn is_variable(key: &str, properties: &Properties) -> bool {
    let reference = ["${", key, "}"].concat();
    properties.values().any(|value| value.contains(&reference))
}

fn meant(key: &str, listed: &BTreeMap<String, usize>) -> Option<String> {
    let full_keys = || table::all().filter(|property| !property.is_of_queue()).map(|property| property.key);
    let Some(rest) = key.strip_prefix(PREFIX) else {
        // The prefix may be what is misspelt.
        let (start, rest) = key.split_at(key.find(".root.").map_or(0, |dot| dot + 1));
        let mended = nearest(start, &mut [PREFIX].into_iter()).map(|prefix| [prefix, rest].concat());
        let mended = mended.filter(|key| table::lookup(key).is_some());
        return mended.or_else(|| nearest(key, &mut full_keys()).map(str::to_owned));
    };
    let rooted = if rest.starts_with("root.") { rest.to_owned() } else { ["root.", rest].concat() };
    let mut paths = rooted.rmatch_indices('.').map(|(dot, _)| &rooted[..dot]);
    let path = paths.find(|path| listed.contains_key(*path))?;
    if path == "root"
        && rest != rooted
        && let Some(meant) = nearest(key, &mut full_keys())
    {
        return Some(meant.to_owned());
    }
    let mut suffix = &rooted[path.len() + 1..];
    for template in TEMPLATES.into_iter().chain([MANAGED_TEMPLATE]) {
        suffix = suffix.strip_prefix(template).unwrap_or(suffix);
    }
    suffix = suffix
        .strip_prefix(LABELS_INFIX)
        .and_then(|rest| rest.split_once('.'))
        .map_or(suffix, |(_, rest)| rest);
    let mended =
        nearest(suffix, &mut table::queue_properties().iter().map(|property| property.key)).unwrap_or(suffix);
    let meant = [PREFIX, &rooted[..rooted.len() - suffix.len()], mended].concat();
    table::lookup(&meant).is_some_and(|found| found.queue == Some(path)).then_some(meant)
}

/// The listed queue that `path` misspells, or leaves a level out of.
pub(super) fn nearest_path<'a>(path: &str, listed: &'a BTreeMap<String, usize>) -> Option<&'a str> {
    let (parent, name) = path.rsplit_once('.').filter(|_| path.len() <= LONGEST)?;
    let parts = || listed.keys().filter_map(|path| Some((path.as_str(), path.rsplit_once('.')?)));
    let sibling =
        nearest(name, &mut parts().filter(|(_, split)| split.0 == parent).map(|(_, split)| split.1));
    let is_meant =
        |split: (&str, &str)| sibling.map_or(split.1 == name, |sibling| split == (parent, sibling));
    parts().find(|&(_, split)| is_meant(split)).map(|(path, _)| path)
}

/// The candidate that `text` could be a misspelling of: but for case and separators, at most three edits
/// away, or fewer for a short word. `max-` and `min-` count as spelt out.
fn nearest<'a>(text: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_ascii_lowercase().replace(['_', '.'], "-").replace("imum-", "-");
    let text = plain(text);
    let most = (text.len() / 4).min(3);
    let close = candidates
        .filter(|candidate| !candidate.contains('*'))
        .map(|candidate| (plain(candidate), candidate));
    let close = close.filter(|(plain, _)| plain.len().abs_diff(text.len()) <= most);
    let distances = close.map(|(plain, candidate)| (strsim::osa_distance(&plain, &text), candidate));
    distances.min().filter(|&(distance, _)| distance <= most).map(|(_, candidate)| candidate)
}
