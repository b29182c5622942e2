//! Amounts as the allocation file writes them: `4096 mb, 4 vcores`, `50%` or `memory-mb=4096, vcores=4`.

use crate::config::fair_config::Maximum;
use crate::config::{Config, KINDS, Resources, java};
use crate::platform::Switch;

impl Config {
    /// An amount as it is written there. Only a list by name holds a custom resource, and older versions read none.
    pub fn amount_in_allocation_file(&self, amount: Resources) -> String {
        if self.resource_types.len() <= 2 || self.switches.has(Switch::FairAmountsHaveNoNames) {
            return format!("{} mb, {} vcores", amount.memory_mb(), amount.vcores());
        }
        let pairs = self.resource_types.iter().zip(amount.0).map(|(name, amount)| format!("{name}={amount}"));
        pairs.collect::<Vec<_>>().join(", ")
    }
}

/// Reads an amount. A list by name gives `missing` to what it leaves out. An error completes "it is not ...".
pub fn parse(text: &str, missing: i64, config: &Config) -> Result<Maximum, String> {
    let is_lenient = config.switches.has(Switch::FairAmountsAreSearchedFor);
    let has_names = !config.switches.has(Switch::FairAmountsHaveNoNames);
    if text.contains('=') && has_names {
        return by_name(text, missing, config, is_lenient);
    }
    let text = text.to_lowercase();
    let amount =
        if text.contains('%') { percentages(&text, is_lenient) } else { absolute(&text, is_lenient) };
    amount.ok_or_else(|| {
        let forms = "written as `4096 mb, 4 vcores`, as `50%` or as `50% memory, 25% cpu`";
        if has_names { format!("{forms}, or as `memory-mb=4096, vcores=4`") } else { forms.to_owned() }
    })
}

fn by_name(text: &str, missing: i64, config: &Config, is_lenient: bool) -> Result<Maximum, String> {
    let (mut amount, mut shares, is_share) = (Resources([missing; KINDS]), [1.0; KINDS], text.contains('%'));
    // Hadoop cuts "no limit" down to 32 bits for vcores, which makes it -1.
    amount.0[1] = (missing as i32).into();
    for pair in java::split(text, ',') {
        let [name, value] = java::split(pair, '=').map(java::trim).collect::<Vec<_>>()[..] else {
            return Err("a list of name=value pairs".to_owned());
        };
        let kind = config.resource_kind(name).ok_or_else(|| {
            format!("a list of known resources, which are {}", config.resource_types.join(", "))
        })?;
        if is_share {
            shares[kind] = share(value, "", is_lenient).ok_or("a list of percentages alone")?;
        } else {
            let whole = value.parse().ok().filter(|&whole: &i64| whole >= 0 || is_lenient);
            amount.0[kind] = whole.ok_or("a list of whole numbers from 0, without units")?.max(0);
        }
    }
    Ok(if is_share { Maximum::Share(shares) } else { Maximum::Amount(amount) })
}

fn percentages(text: &str, is_lenient: bool) -> Option<Maximum> {
    let parts: Vec<_> = java::split(text, ',').collect();
    if let [only] = parts[..] {
        return Some(Maximum::Share([share(java::trim(only), "", is_lenient)?; KINDS]));
    }
    let mut shares = [0.0; KINDS];
    for (slot, name) in shares.iter_mut().zip(["memory", "cpu"]) {
        let part = if is_lenient { text } else { java::trim(parts.iter().find(|part| part.contains(name))?) };
        *slot = share(part, name, is_lenient)?;
    }
    Some(Maximum::Share(shares))
}

/// The fraction in `50% memory`. Unless it `is_lenient`, that must be all of the text.
fn share(text: &str, name: &str, is_lenient: bool) -> Option<f64> {
    let percent = numbers(text).take(if is_lenient { usize::MAX } else { 1 }).find(|number| {
        let after = number.after.strip_prefix('%').map(str::trim_start);
        after.is_some_and(
            |after| if is_lenient { after.starts_with(name) } else { number.at == 0 && after == name },
        )
    })?;
    Some(percent.digits.parse::<f64>().ok()? / 100.0)
}

fn absolute(text: &str, is_lenient: bool) -> Option<Maximum> {
    let parts: Vec<_> = java::split(text, ',').map(java::trim).collect();
    let has_unit = |number: &Number| number.after.starts_with(|first: char| first.is_ascii_lowercase());
    if !is_lenient && parts.len() != 2 && numbers(text).filter(has_unit).count() != 2 {
        return None;
    }
    let amount = |unit: &str| {
        let is_it = |number: &Number| number.after.starts_with(unit);
        let number = if is_lenient {
            numbers(text).find(is_it)?
        } else if parts.len() == 2 {
            numbers(parts.iter().find(|part| part.contains(unit))?)
                .next()
                .filter(|first| first.at == 0 && is_it(first))?
        } else {
            numbers(text).find(is_it).filter(|number| !text[..number.at].ends_with('-'))?
        };
        number.digits.split('.').next()?.parse::<i32>().ok().map(i64::from)
    };
    Some(Maximum::Amount(Resources::new(amount("mb")?, amount("vcores")?)))
}

/// Digits, perhaps with a fraction.
struct Number<'a> {
    at: usize,
    digits: &'a str,
    /// What follows it and any spaces.
    after: &'a str,
}

fn numbers(text: &str) -> impl Iterator<Item = Number<'_>> {
    let past_digits = |text: &'_ str| text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    let mut end = 0;
    std::iter::from_fn(move || {
        let at = end + text[end..].find(|c: char| c.is_ascii_digit())?;
        end = at + past_digits(&text[at..]);
        end += text[end..].strip_prefix('.').map_or(0, |fraction| 1 + past_digits(fraction));
        Some(Number { at, digits: &text[at..end], after: text[end..].trim_start() })
    })
}
