//! Cloudera Manager's dynamic resource pools, from which it writes the Fair Scheduler's allocation file.

use std::collections::BTreeSet;

use crate::editing::allocations::{Writer, is_setting};
use crate::formats::import::allocations;
use crate::formats::import::part::{Part, Source};
use crate::formats::import::remark::some_of;
use crate::formats::syntax::json::{Object, Value};
use crate::scenario::Problem;

/// The fields that hold other objects, or say which one this is.
const STRUCTURE: [&str; 7] =
    ["name", "type", "queues", "users", "queuePlacementRules", "schedulablePropertiesList", "scheduleName"];

/// Whether an object is the value of `yarn_fs_scheduled_allocations`.
pub fn is_pools(object: &Object) -> bool {
    object.has("queuePlacementRules")
        || object.objects("queues").next().is_some_and(|root| root.is("name", "root") && root.has("queues"))
}

pub fn read(pools: &Object, part: &mut Part) -> Result<(), Problem> {
    let mut reader =
        PoolReader { file: Writer::default(), unused: BTreeSet::new(), other_sets: BTreeSet::new() };
    // Only CDH runs them, and its placement rules are not all allowed by later versions.
    part.platform.get_or_insert_with(|| "cdh".to_owned());
    reader.settings(pools)?;
    pools.objects("queues").try_for_each(|pool| reader.pool(&pool))?;
    for user in pools.objects("users") {
        reader.file.start("user", &[("name", user.text("name"))]);
        reader.settings(&user)?;
        reader.file.end();
    }
    if !pools.list("queuePlacementRules").is_empty() {
        reader.file.start("queuePlacementPolicy", &[]);
        pools.objects("queuePlacementRules").for_each(|rule| reader.rule(&rule));
        reader.file.end();
    }
    if !reader.other_sets.is_empty() {
        let sets = some_of(reader.other_sets.iter().map(String::as_str));
        part.warn(format!("The pools run with the configuration set default all the time. These other sets are not used: {sets}."));
    }
    if !reader.unused.is_empty() {
        let fields = some_of(reader.unused.iter().map(String::as_str));
        part.note(format!("These fields of the pools are not YARN's, and are not used: {fields}."));
    }
    allocations::take(&reader.file.finish(), Source::Pools, part)
}

struct PoolReader {
    file: Writer,
    unused: BTreeSet<String>,
    /// The configuration sets that scheduling rules switch to.
    other_sets: BTreeSet<String>,
}

impl PoolReader {
    fn pool(&mut self, pool: &Object) -> Result<(), Problem> {
        let name = pool.text("name").ok_or_else(|| pool.fault("name", "is missing from a pool"))?;
        let kind = pool.is("type", "parent").then(|| "parent".to_owned());
        self.file.start("queue", &[("name", Some(name)), ("type", kind)]);
        self.settings(pool)?;
        pool.objects("queues").try_for_each(|child| self.pool(&child))?;
        self.file.end();
        Ok(())
    }

    /// An object's own settings, and those of its configuration set `default`.
    fn settings(&mut self, object: &Object) -> Result<(), Problem> {
        for set in object.objects("schedulablePropertiesList") {
            match set.text("scheduleName").filter(|name| name != "default") {
                Some(name) => _ = self.other_sets.insert(name),
                None => self.settings(&set)?,
            }
        }
        for (name, value) in &object.fields {
            match value.text() {
                _ if value.raw == "null" || STRUCTURE.contains(&name.as_ref()) => {}
                _ if !is_setting(name) => _ = self.unused.insert(name.to_string()),
                // An empty ACL is nobody, which the file writes as a space.
                Some(text) if text.is_empty() && name.starts_with("acl") => self.file.setting(name, " "),
                Some(text) if text.is_empty() => {}
                Some(text) => self.file.setting(name, &text),
                None => amount(name, *value)?.into_iter().for_each(|amount| self.file.setting(name, &amount)),
            }
        }
        Ok(())
    }

    fn rule(&mut self, rule: &Object) {
        self.file.start("rule", &["name", "create", "queue"].map(|name| (name, rule.text(name))));
        rule.objects("rules").for_each(|inner| self.rule(&inner));
        self.file.end();
    }
}

/// A maximum that leaves a resource out does not limit it.
fn amount(tag: &str, value: Value) -> Result<Option<String>, Problem> {
    let (amount, missing) = (value.object(), if tag == "minResources" { 0 } else { i32::MAX as u32 });
    let percents = [amount.number("memoryPercent")?, amount.number("cpuPercent")?];
    let amounts = [amount.count("memory")?, amount.count("vcores")?];
    Ok(if amounts != [None; 2] {
        let [memory_mb, vcores] = amounts.map(|amount| amount.unwrap_or(missing));
        Some(format!("{memory_mb} mb, {vcores} vcores"))
    } else if percents != [None; 2] {
        let [memory, cpu] = percents.map(|percent| percent.unwrap_or(100.0));
        Some(format!("{memory}% memory, {cpu}% cpu"))
    } else if let Some((name, _)) = amount.fields.iter().find(|(_, value)| value.raw != "null") {
        return Err(value.fault(format!("{tag} has {name}, and neither memory nor vcores")));
    } else {
        None
    })
}
