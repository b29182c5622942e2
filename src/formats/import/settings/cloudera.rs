//! Cloudera Manager's cluster templates.

use super::search::{SCHEDULER, SITE, Search};
use super::{Entry, cloudera_pools, hadoop_xml};
use crate::config::fair::FAIR_PREFIX;
use crate::config::table;
use crate::formats::import::allocations;
use crate::formats::import::part::{Knowledge, Source};
use crate::formats::privacy;
use crate::formats::syntax::json::{self, Object};
use crate::platform::Platform;
use crate::scenario::{NodeGroup, Problem};

const SCHEDULER_XML: &str = "resourcemanager_capacity_scheduler_configuration";
const POOLS: &str = "yarn_fs_scheduled_allocations";
/// An allocation file that takes the place of the pools.
const ALLOCATIONS_XML: &str = "resourcemanager_fair_scheduler_configuration";

/// Cloudera's names for settings of `yarn-site.xml`, and their keys after `yarn.`.
const NAMES: [(&str, &str); 12] = [
    ("yarn_nodemanager_resource_memory_mb", "nodemanager.resource.memory-mb"),
    ("yarn_nodemanager_resource_cpu_vcores", "nodemanager.resource.cpu-vcores"),
    ("yarn_scheduler_minimum_allocation_mb", "scheduler.minimum-allocation-mb"),
    ("yarn_scheduler_minimum_allocation_vcores", "scheduler.minimum-allocation-vcores"),
    ("yarn_scheduler_maximum_allocation_mb", "scheduler.maximum-allocation-mb"),
    ("yarn_scheduler_maximum_allocation_vcores", "scheduler.maximum-allocation-vcores"),
    ("yarn_scheduler_increment_allocation_mb", "scheduler.increment-allocation-mb"),
    ("yarn_scheduler_increment_allocation_vcores", "scheduler.increment-allocation-vcores"),
    ("yarn_resourcemanager_scheduler_class", "resourcemanager.scheduler.class"),
    ("yarn_resourcemanager_am_max_retries", "resourcemanager.am.max-attempts"),
    ("yarn_acl_enable", "acl.enable"),
    ("yarn_admin_acl", "admin.acl"),
];

/// Takes an object that is a template, the pools, or a lone entry of the scheduler's.
pub fn read(object: &Object, search: &mut Search) -> Result<bool, Problem> {
    if cloudera_pools::is_pools(object) {
        search.name_format("Cloudera Manager's pools");
        return cloudera_pools::read(object, search.part).map(|()| true);
    }
    let name = object.text("name").unwrap_or_default();
    if [SCHEDULER_XML, POOLS, ALLOCATIONS_XML].contains(&name.as_str()) || key_of(&name).is_some() {
        search.name_format("Cloudera template");
        let entries = entries(object, search)?;
        search.add(if name == SCHEDULER_XML { SCHEDULER } else { SITE }, entries);
        return Ok(true);
    }
    let Some(yarn) = object.objects("services").find(|service| service.is("serviceType", "YARN")) else {
        return Ok(false);
    };
    search.name_format("Cloudera template");
    let release = object.text("cdhVersion").map(|release| format!("cdp-{release}"));
    search.part.platform = release.filter(|name| Platform::parse(name).is_ok());
    let mut managers = Vec::new();
    take(&yarn, "serviceConfigs", search)?;
    for role in yarn.objects("roleConfigGroups") {
        if !role.is("roleType", "NODEMANAGER") {
            take(&role, "configs", search)?;
            continue;
        }
        let mut own = Vec::new();
        for config in role.objects("configs") {
            own.extend(entries(&config, search)?.iter().filter_map(Entry::pair));
        }
        managers.push((role.text("refName").unwrap_or_default(), own));
    }
    for hosts in object.objects("hostTemplates") {
        let roles = hosts.texts("roleConfigGroupsRefNames");
        let Some((_, own)) = managers.iter().find(|(name, _)| roles.contains(name)) else { continue };
        let (name, count) = (privacy::pool(hosts.text("refName")), hosts.count("cardinality")?.unwrap_or(1));
        let properties = own.iter().cloned().collect();
        search.part.pools.push(NodeGroup { name, count, properties, ..NodeGroup::default() });
        search.part.knows_nodes = Knowledge::Plan;
    }
    Ok(true)
}

fn take(owner: &Object, list: &str, search: &mut Search) -> Result<(), Problem> {
    for config in owner.objects(list) {
        let entries = entries(&config, search)?;
        search.add(if config.is("name", SCHEDULER_XML) { SCHEDULER } else { SITE }, entries);
    }
    Ok(())
}

/// The settings in one `{name, value}`. A "safety valve" holds bare `<property>` elements.
fn entries(config: &Object, search: &mut Search) -> Result<Vec<Entry>, Problem> {
    let name = config.text("name").unwrap_or_default();
    let Some(value) = config.get("value").and_then(|value| value.text()) else { return Ok(Vec::new()) };
    let xml = if [POOLS, ALLOCATIONS_XML].contains(&name.as_str()) {
        let within = |problem: Problem| config.value.fault(format!("in the value of {name}, {problem}"));
        return fair_queues(&name, value.trim(), search).map(|()| Vec::new()).map_err(within);
    } else if name == SCHEDULER_XML {
        value.into_owned()
    } else if name.ends_with("safety_valve") && value.trim_start().starts_with("<property") {
        format!("<configuration>{value}</configuration>")
    } else {
        let key = key_of(&name).unwrap_or(name);
        return Ok(Entry::plain(&key, &value, 0).into_iter().collect());
    };
    let within = |problem: &Problem| format!("in the XML of {name}, {problem}");
    let (entries, problems) =
        hadoop_xml::entries(&xml).map_err(|problem| config.value.fault(within(&problem)))?;
    problems.iter().for_each(|problem| search.part.warn(within(problem)));
    Ok(entries
        .iter()
        .filter_map(Entry::pair)
        .filter_map(|(key, value)| Entry::plain(&key, &value, 0))
        .collect())
}

fn fair_queues(name: &str, value: &str, search: &mut Search) -> Result<(), Problem> {
    if name == ALLOCATIONS_XML && !value.is_empty() {
        return allocations::take(value, Source::Snippet, search.part);
    }
    let value = json::without_comments(value)?;
    let pools = json::documents(&value).next().transpose()?.map(json::Value::object);
    pools
        .filter(|pools| !pools.fields.is_empty())
        .map_or(Ok(()), |pools| cloudera_pools::read(&pools, search.part))
}

/// Hadoop's key for one of Cloudera's names. Those of the Fair Scheduler differ only in how their words are joined.
fn key_of(name: &str) -> Option<String> {
    let letters = |text: &str| text.replace(['.', '-', '_'], "");
    let Some(rest) =
        name.strip_prefix("resourcemanager_fair_scheduler_").or(name.strip_prefix("yarn_scheduler_fair_"))
    else {
        return NAMES.iter().find(|(known, _)| *known == name).map(|(_, key)| ["yarn.", key].concat());
    };
    let mut keys = table::all().map(|property| property.key);
    keys.find(|key| key.strip_prefix(FAIR_PREFIX).is_some_and(|own| letters(own) == letters(rest)))
        .map(str::to_owned)
}
