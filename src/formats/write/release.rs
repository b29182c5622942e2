//! Keeps an export to the settings that the user's Hadoop has.

use std::collections::BTreeMap;

use crate::config::table::{self, Value, Version};
use crate::config::{hierarchy, java};
use crate::formats::work::percentages;
use crate::scenario::{Place, Problem, Properties, Scenario, Severity};

const ABSOLUTE_SINCE: Version = Version { major: 3, minor: 1 };
/// Weights, and a `user-limit-factor` of -1.
const WEIGHTS_SINCE: Version = Version { major: 3, minor: 4 };
/// A factor that lets one user of a queue of 0.1% fill the cluster.
const NO_USER_LIMIT: &str = "1000";

pub fn version(scenario: &Scenario) -> Option<Version> {
    scenario.hadoop_version.as_deref().and_then(Version::parse)
}

/// Leaves out or rewrites what is too new. What the cluster had at the import stays, since vendors
/// bring settings to older versions.
pub fn adapt(scenario: &Scenario, problems: &mut Vec<Problem>) -> Result<Properties, Problem> {
    let mut properties = scenario.properties.clone();
    let Some(version) = version(scenario) else {
        return Ok(properties);
    };
    let imported = |key: &str| scenario.imported.as_ref().and_then(|imported| imported.properties.get(key));
    let mut warn = |key: &str, message: String| {
        problems.push(Problem::new(Severity::Warning, Place::Property(key.to_owned()), message))
    };
    let listed: Vec<_> = hierarchy(&scenario.properties).into_iter().map(|queue| queue.path).collect();
    let mut weights = BTreeMap::<_, Vec<(&String, f64)>>::new();
    for (key, value) in &scenario.properties {
        let Some(found) = table::lookup(key) else { continue };
        let is_capacity = found.property.value == Value::Capacity;
        let is_new = |mark: fn(&str) -> bool, since| {
            mark(value) && !version.has(since) && !imported(key).is_some_and(|old| mark(old))
        };
        let is_dynamic =
            found.template.is_some_and(|template| template.contains("v2")) && !version.has(WEIGHTS_SINCE);
        if (is_dynamic || !version.has(found.property.since)) && imported(key).is_none() {
            properties.remove(key);
            let since = if is_dynamic { WEIGHTS_SINCE } else { found.property.since };
            warn(key, format!("Left out: it came with Hadoop {since}, and yours is {version}."));
        } else if is_capacity && is_new(|value| value.starts_with('['), ABSOLUTE_SINCE) {
            let cause = format!(
                "absolute capacities came with Hadoop {ABSOLUTE_SINCE}, and yours is {version}; use percentages"
            );
            return Err(Problem::error(Place::Property(key.clone()), cause));
        } else if is_capacity && is_new(|value| value.ends_with('w'), WEIGHTS_SINCE) {
            let path = found.queue.filter(|path| listed.iter().any(|known| known == path));
            let parent = path.map(|path| path.rsplit_once('.').map(|(parent, _)| parent));
            weights
                .entry((parent, found.label))
                .or_default()
                .push((key, java::parse_double(value.trim_end_matches('w')).unwrap_or(0.0)));
        } else if found.property.key.ends_with("user-limit-factor")
            && is_new(|value| java::parse_double(value) == Some(-1.0), WEIGHTS_SINCE)
        {
            properties.insert(key.clone(), NO_USER_LIMIT.to_owned());
            warn(
                key,
                format!(
                    "Written as {NO_USER_LIMIT}: -1 came with Hadoop {WEIGHTS_SINCE}, and yours is {version}."
                ),
            );
        }
    }
    for siblings in weights.values() {
        let (keys, weights): (Vec<&String>, Vec<f64>) = siblings.iter().copied().unzip();
        warn(
            keys[0],
            format!(
                "It and its siblings are written as percentages: weights came with Hadoop {WEIGHTS_SINCE}, and yours is {version}."
            ),
        );
        properties.extend(keys.into_iter().cloned().zip(percentages(&weights)));
    }
    Ok(properties)
}
