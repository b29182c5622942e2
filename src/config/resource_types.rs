//! The kinds of resource, and the smallest and largest container. Agrees with Hadoop's `ResourceUtils`.

use super::fair_config::is_fair;
use super::{KINDS, Reader, Resources, java, units};
use crate::scenario::{Place, Problem};

const KEY: &str = "yarn.resource-types";

/// The memory and the vcores of the largest container, unless they are set.
pub(super) const DEFAULT_MAXIMUM: [i32; 2] = [8192, 4];

pub(super) struct ResourceTypes {
    pub names: Vec<String>,
    pub units: Vec<String>,
    pub minimum: Resources,
    pub maximum: Resources,
}

impl ResourceTypes {
    pub fn read(reader: &mut Reader) -> Self {
        let mut types =
            Self { names: Vec::new(), units: Vec::new(), minimum: Resources::NONE, maximum: Resources::NONE };
        let memory = scheduler_range(reader, "mb", 1024, DEFAULT_MAXIMUM[0]);
        let vcores = scheduler_range(reader, "vcores", 1, DEFAULT_MAXIMUM[1]);
        types.add(reader, "memory-mb", "Mi", memory);
        types.add(reader, "vcores", "", vcores);
        for name in custom_names(reader) {
            let key = setting(&name, "units");
            let unit = reader.text(&key).unwrap_or_default();
            let is_device = matches!(name.as_str(), "yarn.io/gpu" | "yarn.io/fpga");
            if !units::is_known(&unit) {
                reader.refuse(
                    &key,
                    &format!("`{unit}` is not a unit that Hadoop knows, such as k, M, Mi or Gi"),
                );
            } else if is_device && !unit.is_empty() {
                reader.refuse_for(&key, &format!("`{name}` is counted without a unit"), None);
            }
            types.add(reader, &name, &unit, (0, i64::MAX));
        }
        types
    }

    fn add(&mut self, reader: &mut Reader, name: &str, unit: &str, (minimum, maximum): (i64, i64)) {
        let kind = self.names.len();
        let mut own = |suffix| reader.long(&setting(name, suffix)).filter(|&amount| kind > 1 || amount != -1);
        self.minimum.0[kind] = own("minimum-allocation").unwrap_or(minimum);
        self.maximum.0[kind] = own("maximum-allocation").unwrap_or(maximum);
        self.names.push(name.to_owned());
        self.units.push(unit.to_owned());
    }
}

fn setting(name: &str, suffix: &str) -> String {
    [KEY, ".", name, ".", suffix].concat()
}

fn scheduler_range(reader: &mut Reader, unit: &str, minimum: i32, maximum: i32) -> (i64, i64) {
    let minimum_key = ["yarn.scheduler.minimum-allocation-", unit].concat();
    let maximum_key = ["yarn.scheduler.maximum-allocation-", unit].concat();
    let minimum = reader.int(&minimum_key).unwrap_or(minimum);
    let given_maximum = reader.int(&maximum_key);
    let maximum = given_maximum.unwrap_or(maximum);
    if minimum < 0 || minimum == 0 && !is_fair(reader.properties()) {
        reader.refuse(&minimum_key, "the minimum allocation must be above 0");
    } else if minimum > maximum {
        let key = if given_maximum.is_some() { maximum_key } else { minimum_key };
        reader.refuse(&key, &format!("the maximum allocation, {maximum}, is below the minimum, {minimum}"));
    }
    (minimum.into(), maximum.into())
}

fn custom_names(reader: &mut Reader) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in java::trimmed_list(&reader.text(KEY).unwrap_or_default()) {
        if matches!(name, "memory" | "memory-mb" | "vcores") {
            reader.refuse(KEY, &format!("`{name}` is built in, and cannot be listed"));
        } else if names.iter().any(|known| known == name) {
            reader.refuse(KEY, &format!("`{name}` is listed twice"));
        } else if !is_name(name) {
            let rule = "it starts with a letter, perhaps after a domain and `/`, and has letters, digits, `.`, `_` and `-`";
            reader.refuse(KEY, &format!("`{name}` is not a resource's name: {rule}"));
        } else if names.len() + 2 == KINDS {
            let message = format!("there are more custom resources than the limit of {}", KINDS - 2);
            reader.problems.push(Problem::error(Place::Property(KEY.to_owned()), message));
            break;
        } else {
            names.push(name.to_owned());
        }
    }
    names
}

fn is_name(name: &str) -> bool {
    let made_of =
        |text: &str, marks: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
    let is_host = |part: &str| !part.is_empty() && part.trim_matches('-') == part && made_of(part, "-");
    let (domain, name) = name.split_once('/').map_or((None, name), |(domain, name)| (Some(domain), name));
    domain.is_none_or(|domain| domain.split('.').all(is_host))
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && made_of(name, "._-")
}

/// Reads a queue's `maximum-allocation`, such as `memory-mb=4096,vcores=2`.
pub(super) fn parse_allocation(text: &str, resource_types: &[String]) -> Option<Resources> {
    let mut resources = Resources::NONE;
    for pair in java::split(java::trim(text), ',') {
        let (name, amount) = java::trim(pair).split_once('=')?;
        let (digits, unit) = units::split(amount);
        let digits = digits.strip_suffix(' ').unwrap_or(digits);
        let amount = digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
        let unit = match unit {
            "" => "",
            "M" | "m" => "Mi",
            "G" | "g" => "Gi",
            _ => return None,
        };
        let (name, amount) = match name {
            "memory-mb" if unit.is_empty() => (name, amount),
            // Without a unit, `memory` is in bytes.
            "memory" | "memory-mb" => ("memory-mb", units::convert(amount, unit, "Mi")?),
            "gpu" => ("yarn.io/gpu", amount),
            "fpga" => ("yarn.io/fpga", amount),
            _ => (name, amount),
        };
        resources.0[resource_types.iter().position(|known| known == name)?] = amount;
    }
    Some(resources)
}
