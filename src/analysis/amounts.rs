//! Amounts of resources in words.

use crate::config::{Calculator, Resources};
use crate::scenario::units::{count, plural};

/// What an amount has besides memory, in the resources that count: `8 vcores`, `2 gpu`.
pub(super) fn beyond_memory(amount: Resources, names: &[String], calculator: Calculator) -> Vec<String> {
    let counted = names.iter().zip(amount.0).enumerate().take(calculator.counted()).skip(1);
    let say = |(kind, (name, amount)): (usize, (&String, i64))| match amount.max(0) as u64 {
        vcores if kind == 1 => Some(plural(vcores, "vcore")),
        0 => None,
        amount => Some(format!("{} {name}", count(amount))),
    };
    counted.filter_map(say).collect()
}
