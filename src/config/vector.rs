//! The two ways in which Hadoop reads a capacity in brackets. It does both, in either queue mode.

use std::array::from_fn;

use super::{Config, KINDS, Resources, java, units};

/// How much of one resource a queue is to have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Absolute(f32),
    Percent(f32),
    Weight(f32),
}

impl Amount {
    pub fn value(self) -> f32 {
        let (Self::Absolute(value) | Self::Percent(value) | Self::Weight(value)) = self;
        value
    }
}

/// A capacity as it counts outside legacy mode: an amount of each kind of resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector(pub [Amount; KINDS]);

/// A number that Hadoop fails on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unreadable;

impl Vector {
    pub fn uniform(amount: Amount) -> Self {
        Self([amount; KINDS])
    }

    /// `None` if Hadoop reads nothing from `text`. Agrees with its `QueueCapacityConfigParser`.
    pub(super) fn parse(text: &str, config: &Config) -> Result<Option<Self>, Unreadable> {
        let text: std::borrow::Cow<str> =
            if text.contains(' ') { text.replace(' ', "").into() } else { text.into() };
        if let Some(list) = vector_list(&text) {
            return Self::parse_list(list, config);
        }
        let (number, unit) = split_number(text.lines().next().unwrap_or_default());
        let amount = match unit {
            "" if !number.is_empty() => Amount::Percent,
            "w" if !number.is_empty() => Amount::Weight,
            _ => return Ok(None),
        };
        Ok(Some(Self::uniform(amount(java::parse_float(number).ok_or(Unreadable)?))))
    }

    fn parse_list(list: &str, config: &Config) -> Result<Option<Self>, Unreadable> {
        let mut amounts = [Amount::Absolute(0.0); KINDS];
        for (name, text) in pairs(list) {
            let (number, unit) = split_number(text);
            if unit.contains(is_of_number) {
                continue;
            }
            let number = java::parse_float(number).ok_or(Unreadable)?;
            let amount = match unit {
                "%" => Amount::Percent(number),
                "w" => Amount::Weight(number),
                _ if unit.is_empty() || !units::is_known(unit) => Amount::Absolute(number),
                _ => Amount::Absolute(units::convert(number as i64, unit, "Mi").ok_or(Unreadable)? as f32),
            };
            if let Some(kind) = config.capacity_kind(name) {
                amounts[kind] = amount;
            }
        }
        // Kinds that the cluster lacks follow memory, so that they never make a vector look mixed.
        let known = |kind: usize| amounts[if kind < config.resource_types.len() { kind } else { 0 }];
        Ok((amounts[0].value() != 0.0).then(|| Self(from_fn(known))))
    }

    /// The weight, if every resource has the same one.
    pub(super) fn weight(&self) -> Option<f32> {
        let Amount::Weight(weight) = self.0[0] else { return None };
        self.0.iter().all(|&amount| amount == self.0[0]).then_some(weight)
    }

    pub(super) fn is_absolute(&self) -> bool {
        self.0.iter().all(|amount| matches!(amount, Amount::Absolute(_)))
    }
}

/// The resources that legacy mode reads from `text`: none without brackets, or without memory.
pub(super) fn parse_resources(text: &str, config: &Config) -> Result<Resources, Unreadable> {
    let mut resources = Resources::NONE;
    for (name, amount) in pairs(java::trim(resource_list(text).unwrap_or_default())) {
        let (digits, unit) = units::split(amount);
        if let Some(kind) = config.capacity_kind(java::trim(name)).filter(|_| units::is_known(unit)) {
            let amount = digits.parse().map_err(|_| Unreadable)?;
            let converted = if unit.is_empty() { Some(amount) } else { units::convert(amount, unit, "Mi") };
            resources.0[kind] = converted.ok_or(Unreadable)?;
        }
    }
    Ok(if resources.memory_mb() == 0 { Resources::NONE } else { resources })
}

/// What is between the brackets, if legacy mode takes `text` for resources.
pub(super) fn resource_list(text: &str) -> Option<&str> {
    bracketed(text, ".,-_=/ ")
}

/// Whether either reading takes `text` for a list, and so not for a percentage.
pub(super) fn is_list(text: &str) -> bool {
    text.contains('[') && (resource_list(text).is_some() || vector_list(&text.replace(' ', "")).is_some())
}

fn vector_list(text: &str) -> Option<&str> {
    bracketed(text, ".,-_=/%").filter(|list| list.contains('=') && !list.split('=').any(str::is_empty))
}

fn bracketed<'a>(text: &'a str, marks: &str) -> Option<&'a str> {
    let list = text.strip_suffix('\n').unwrap_or(text).strip_prefix('[')?.strip_suffix(']')?;
    (!list.is_empty() && list.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))).then_some(list)
}

/// The names and amounts of a list such as `memory=10Gi,vcores=4`.
pub(super) fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(',').filter_map(|pair| {
        let mut sides = java::split(pair, '=');
        sides.next().zip(sides.next())
    })
}

fn is_of_number(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_of_number(c)).unwrap_or(text.len()))
}
