//! Links without the host names and secrets that were typed into a scenario, or came in a scenario file.
//! An import leaves them out earlier. The scenario itself keeps them, for exports and for saved files.

use std::borrow::Cow;
use std::sync::Arc;

use super::import::without_private_words;
use super::privacy::{self, HIDDEN};
use crate::config::{PREFIX, table};
use crate::scenario::link::{self, Link};
use crate::scenario::{Problem, Scenario};

/// What the user is told of a scenario for which [`has_private_words`] holds.
pub const NOTICE: &str =
    "The link has [hidden] in place of what looks like a host name or a secret. A saved file keeps it.";

/// As [`link::encode`], with [`HIDDEN`] in place of each private word.
pub fn encode(link: &Link) -> Result<String, Problem> {
    let start = link.progress.iter().map(|progress| &*progress.start);
    if !std::iter::once(&link.scenario).chain(&link.pinned).chain(start).any(has_private_words) {
        return link::encode(link);
    }
    let mut public = link.clone();
    let start = public.progress.iter_mut().map(|progress| Arc::make_mut(&mut progress.start));
    std::iter::once(&mut public.scenario).chain(&mut public.pinned).chain(start).for_each(hide);
    link::encode(&public)
}

/// Whether a link would leave out something that the scenario has.
pub fn has_private_words(scenario: &Scenario) -> bool {
    let of_pools = scenario.node_groups.iter().flat_map(|pool| &pool.properties);
    let of_changes = scenario.changes.iter().flat_map(|change| &change.properties);
    let of_changes = of_changes.filter_map(|(key, value)| Some((key, value.as_ref()?)));
    let mut properties = scenario.properties.iter().chain(of_pools).chain(of_changes);
    properties.any(|(key, value)| public_value(key, value) != value.as_str())
        || scenario.fair_scheduler_xml.as_ref().is_some_and(|text| without_private_words(text) != *text)
}

fn hide(scenario: &mut Scenario) {
    let of_pools = scenario.node_groups.iter_mut().flat_map(|pool| &mut pool.properties);
    let of_changes = scenario.changes.iter_mut().flat_map(|change| &mut change.properties);
    let of_changes = of_changes.filter_map(|(key, value)| Some((key, value.as_mut()?)));
    for (key, value) in scenario.properties.iter_mut().chain(of_pools).chain(of_changes) {
        *value = public_value(key, value).into_owned();
    }
    if let Some(text) = &mut scenario.fair_scheduler_xml {
        *text = without_private_words(text);
    }
}

/// The scheduler's settings lose only the hosts of Kerberos principals, so the link runs as the scenario does.
fn public_value<'a>(key: &str, value: &'a str) -> Cow<'a, str> {
    if key.starts_with(PREFIX) || table::lookup(key).is_some() {
        return if value.contains('/') { privacy::without_principals(value).into() } else { value.into() };
    }
    let is_private = !value.is_empty() && privacy::is_private(key, value);
    if is_private && value.parse::<bool>().is_err() { HIDDEN.into() } else { value.into() }
}
