//! Values that Hadoop loads, but not as they were meant.

use crate::config::keys::POLICIES_KEY;
use crate::config::monitors::SIMULATED_POLICIES;
use crate::config::reader::{warning, with_value};
use crate::config::scheduling::{HEARTBEAT_INTERVAL_KEY, PAUSE_KEY, SORTING_CLASS, SORTING_POLICY_KEY};
use crate::config::table::{KnownKey, Value};
use crate::config::{Capacity, Config, QueueConfig, Resources, capacity_text, java, units};
use crate::platform::{Switch, Switches};
use crate::scenario::{Place, Problem, Severity};

/// What is wrong with a value, and what it should be if that is plain.
type Mistake = (String, Option<String>);

/// `queue` is the listed queue whose own key it is.
pub(super) fn problems(
    (key, text): (&str, &str),
    found: &KnownKey,
    queue: Option<&QueueConfig>,
    config: Option<&Config>,
    switches: Switches,
) -> Vec<Problem> {
    let mistake = match found.property.value {
        Value::Flag => flag(text, found.property.default),
        Value::Fraction => fraction(text),
        Value::Percent => percent(text),
        Value::Acl => acl(text),
        Value::Capacity => {
            config.and_then(|config| list(text, config).or_else(|| capacity(found, queue?, config)))
        }
        _ if found.property.key == "maximum-allocation" => {
            queue.zip(config).and_then(|(queue, config)| allocation(queue, config))
        }
        _ if found.property.key.ends_with("user-limit-factor") => factor(text, switches),
        _ if key == HEARTBEAT_INTERVAL_KEY => heartbeat_interval(text, switches),
        _ => None,
    };
    let mistake = mistake.map(|(message, meant)| match meant {
        Some(meant) => with_value(warning(key, message), key, Some(&meant)),
        None => warning(key, message),
    });
    let policies = java::trimmed_list(text).take_while(|_| key == POLICIES_KEY);
    let unsimulated = policies.filter(|policy| !SIMULATED_POLICIES.contains(policy)).map(|policy| {
        let message = format!("the monitor {policy} has no effect on the simulation");
        Problem::new(Severity::NotSimulated, Place::Property(key.to_owned()), message)
    });
    mistake.into_iter().chain(unsimulated).chain(unsimulated_value(key, text)).collect()
}

fn unsimulated_value(key: &str, text: &str) -> Option<Problem> {
    let message = if key == HEARTBEAT_INTERVAL_KEY && java::parse_long(text)? > 1000 {
        "heartbeats come at least once a second here"
    } else if key == PAUSE_KEY && java::parse_long(text)? > 1000 {
        "asynchronous scheduling makes a pass at least once a second here"
    } else if key == PAUSE_KEY && java::parse_long(text)? < 0 {
        "Hadoop's scheduling thread fails on a negative pause. Here it runs with a pause of 1 ms"
    } else if key.starts_with(SORTING_POLICY_KEY)
        && key.ends_with(".class")
        && java::trim(text) != SORTING_CLASS
    {
        "Apache Hadoop has no such policy. The least used node goes first here, as in ResourceUsageMultiNodeLookupPolicy"
    } else {
        return None;
    };
    Some(Problem::new(Severity::NotSimulated, Place::Property(key.to_owned()), message))
}

fn heartbeat_interval(text: &str, switches: Switches) -> Option<Mistake> {
    let is_replaced = java::parse_long(text)? <= 0 && !switches.has(Switch::HeartbeatIntervalMustBePositive);
    is_replaced
        .then(|| ("Hadoop takes the default of 1,000 ms for an interval of 0 or less".to_owned(), None))
}

fn flag(text: &str, default: &str) -> Option<Mistake> {
    if java::parse_bool(text).is_some() || java::trim(text).is_empty() {
        return None;
    }
    let meant = match java::trim(text).to_ascii_lowercase().as_str() {
        "yes" | "on" | "1" | "enabled" => Some("true".to_owned()),
        "no" | "off" | "0" | "disabled" => Some("false".to_owned()),
        _ => None,
    };
    let taken = if default.is_empty() { "its parent's value" } else { default };
    Some((format!("`{text}` is neither true nor false, so Hadoop uses {taken}"), meant))
}

fn fraction(text: &str) -> Option<Mistake> {
    let value = java::parse_double(text).filter(|&value| value > 1.0)?;
    let meant = (value <= 100.0).then(|| ((value * 1e4).round() / 1e6).to_string());
    Some((format!("this is a fraction, so {value} means {}%", (value * 1e6).round() / 1e4), meant))
}

fn percent(text: &str) -> Option<Mistake> {
    let value = java::parse_double(text).filter(|value| !(0.0..=100.0).contains(value))?;
    Some((format!("{value} is not a percentage from 0 to 100, though Hadoop loads it"), None))
}

fn factor(text: &str, switches: Switches) -> Option<Mistake> {
    let unlimited = switches.unlimited_user_limit_factor();
    let value = java::parse_float(text).filter(|&value| value <= 0.0 && value != unlimited)?;
    let way_out = match switches.has(Switch::NegativeUserLimitFactorIsLiteral) {
        true => "-1 means no limit only from Hadoop 3.4",
        false => "-1 means no limit",
    };
    Some((format!("at {value}, a user may have no apps; {way_out}"), Some(unlimited.to_string())))
}

fn acl(text: &str) -> Option<Mistake> {
    let (users, rest) =
        text.split_once(' ').filter(|(users, rest)| users.ends_with(',') && !java::trim(rest).is_empty())?;
    let message =
        format!("the first space ends the list of users, so Hadoop reads `{}` as groups", java::trim(rest));
    Some((message, Some([users, rest.trim_start()].concat().replace(", ", ","))))
}

/// A capacity in brackets, of which Hadoop drops or misreads a part.
fn list(text: &str, config: &Config) -> Option<Mistake> {
    let inner = java::trim(text).strip_prefix('[')?.strip_suffix(']')?.replace(' ', "");
    if config.legacy_mode && capacity_text::resource_list(text).is_none() {
        let mended =
            Some(format!("[{inner}]")).filter(|mended| capacity_text::resource_list(mended).is_some());
        let cause =
            if mended.is_some() { "with a space outside its brackets" } else { "with percentages in it" };
        return Some((format!("in legacy queue mode, Hadoop reads nothing from a list {cause}"), mended));
    }
    for (name, amount) in capacity_text::pairs(&inner) {
        let (digits, unit) = units::split(amount);
        let binary = ["Ki", "Mi", "Gi", "Ti"]
            .into_iter()
            .find(|known| unit.get(..1).is_some_and(|first| known[..1].eq_ignore_ascii_case(first)));
        let mended = binary.map(|binary| text.replace(amount, &[digits, binary].concat()));
        let read = if config.legacy_mode { "0" } else { digits };
        if config.capacity_kind(name).is_none() {
            return Some((
                format!("Hadoop drops `{name}`, which is not memory, vcores or one of yarn.resource-types"),
                None,
            ));
        } else if unit == "m" {
            return Some((format!("`m` means thousandths, so Hadoop reads `{amount}` as 0"), mended));
        } else if !units::is_known(unit) && (unit != "w" || config.legacy_mode) {
            return Some((
                format!("`{unit}` is not a unit that Hadoop knows, so it reads `{amount}` as {read}"),
                mended,
            ));
        }
    }
    let has_memory = capacity_text::pairs(&inner).any(|(name, _)| config.capacity_kind(name) == Some(0));
    (!has_memory).then(|| ("Hadoop reads nothing from a list without memory".to_owned(), None))
}

/// A capacity is a part of the parent's capacity, and a maximum a part of the parent's maximum, which may be larger.
fn is_below_in_cluster(queue: &QueueConfig, label: &str, config: &Config) -> bool {
    let lineage = std::iter::successors(Some(queue), |queue| Some(&*config.queues[queue.parent?]));
    let below_root = lineage.filter(|queue| queue.parent.is_some()).filter_map(|queue| queue.capacity(label));
    // A parent with a weight or with resources has no percentage, and counts as having all.
    let ratio = |own: &Capacity| if own.share > 0.0 { own.max_share / own.share } else { 1.0 };
    below_root.map(ratio).product::<f32>() < 1.0
}

fn capacity(found: &KnownKey, queue: &QueueConfig, config: &Config) -> Option<Mistake> {
    let own = queue.capacity(found.label.unwrap_or_default())?;
    let has_max_amounts = own.max != Resources::NONE;
    let message = if found.property.key == "capacity" {
        if queue.accessible_labels.allows(&own.label) || own.share == 0.0 {
            return None;
        }
        format!(
            "`{}` is not among the accessible-node-labels of {}, so it cannot use this",
            own.label, queue.path
        )
    } else if config.legacy_mode && queue.absolute && own.max_share != 1.0 {
        "in legacy queue mode, Hadoop ignores a percentage here, since the capacity is absolute".to_owned()
    } else if config.legacy_mode && !queue.absolute && has_max_amounts && queue.parent.is_some() {
        "in legacy queue mode, Hadoop ignores resources here, since the capacity is not absolute".to_owned()
    } else if own.max_share > 1.0 {
        "it is above 100%, but no queue can have more than its parent".to_owned()
    } else if own.max_share < own.share
        && queue.parent.is_some()
        && is_below_in_cluster(queue, &own.label, config)
    {
        "it is below the capacity, so the queue can never have all of its guarantee".to_owned()
    } else {
        return None;
    };
    Some((message, None))
}

fn allocation(queue: &QueueConfig, config: &Config) -> Option<Mistake> {
    let read = config.describe(&queue.maximum_allocation);
    let is_empty = queue.maximum_allocation.0[..2].contains(&0);
    is_empty.then(|| {
        (
            format!(
                "Hadoop reads it as {read}: a resource left out is 0, and `memory` without M or G is in bytes"
            ),
            None,
        )
    })
}
