//! The table of properties.

use headroom::config::table::{self, Fidelity, Needs, Scope, Version};
use headroom::config::{self, MANAGED_TEMPLATE, PREFIX};

use super::properties;

#[test]
fn a_key_is_taken_apart_even_where_queues_are_named_like_settings() {
    let key =
        [PREFIX, "root.state.capacity.leaf-queue-template.accessible-node-labels.gpu.capacity"].concat();
    let found = table::lookup(&key).unwrap();
    assert_eq!(
        (found.property.key, found.queue, found.template, found.label),
        ("capacity", Some("root.state.capacity"), Some(MANAGED_TEMPLATE), Some("gpu"))
    );
    let key = [PREFIX, "root.a.user-settings.ann.lee.weight"].concat();
    assert_eq!(table::lookup(&key).unwrap().name, Some("ann.lee"));
}

#[test]
fn a_queue_whose_name_starts_like_a_setting_is_still_a_queue() {
    let key = [PREFIX, "root.reservation-desk.capacity"].concat();
    assert_eq!(table::lookup(&key).unwrap().queue, Some("root.reservation-desk"));
}

#[test]
fn an_import_keeps_settings_and_their_misspellings_but_no_secret_or_host() {
    for key in ["~root.token-team.capacity", "~root.a.capacty", "yarn.nodemanager.resource.memory-mb"] {
        assert!(table::is_kept(&key.replace('~', PREFIX)), "{key}");
    }
    for key in [
        "yarn.resourcemanager.hostname",
        "yarn.resourcemanager.scheduler.address",
        "~store.Password",
        "fs.s3a.secret.key",
    ] {
        assert!(!table::is_kept(&key.replace('~', PREFIX)), "{key}");
    }
}

#[test]
fn setting_a_property_to_the_tables_default_changes_nothing() {
    let loaded = |extra: Option<(String, String)>| {
        let mut properties =
            properties("yarn.resourcemanager.scheduler.monitor.enable=true\n~root.a.ordering-policy=fair");
        extra.into_iter().for_each(|(key, value)| _ = properties.entry(key).or_insert(value));
        let config = config::load(&properties).config.unwrap();
        let leaf = &config.queues[1];
        // What the leaf's keys mean is compared in `trees`; the readings that legacy mode ignores may differ.
        let capacities: Vec<_> =
            leaf.capacities.iter().map(|own| (own.share, own.max_share, own.am_share)).collect();
        format!("{config:?}").replace(&format!("{:?}", leaf.capacities), &format!("{capacities:?}"))
    };
    let is_typed = |property: &&table::Property| {
        !property.default.is_empty()
            && !property.key.contains(['*'])
            && !property.key.contains("static.mapping")
    };
    for property in
        table::all().filter(is_typed).filter(|property| property.fidelity != Fidelity::NotSimulated)
    {
        let path = if property.scope == Scope::Parent { "root" } else { "root.a" };
        let key = if property.is_of_queue() {
            config::queue_key(path, property.key)
        } else {
            property.key.to_owned()
        };
        assert_eq!(loaded(Some((key, property.default.to_owned()))), loaded(None), "{}", property.key);
    }
}

#[test]
fn preemption_needs_a_restart_only_on_old_versions() {
    let switch = table::property("yarn.resourcemanager.scheduler.monitor.enable").unwrap();
    assert_eq!(switch.needs_on(Version::parse("2.7.3.2.6.5.0-292")), Needs::RestartResourceManager);
    assert_eq!(switch.needs_on(None), Needs::RefreshQueues);
}

#[test]
fn a_variable_may_name_a_default_of_yarn() {
    let config =
        config::load(&properties("~root.a.maximum-allocation-mb=${yarn.scheduler.minimum-allocation-mb}"))
            .config;
    assert_eq!(config.unwrap().queues[1].maximum_allocation.memory_mb(), 1024);
}

#[test]
fn the_defaults_alone_are_those_of_the_table() {
    for property in config::table::all().filter(|property| !property.is_of_queue()) {
        assert_eq!(
            config::table::default_of(property.key).unwrap_or(""),
            property.default,
            "{}",
            property.key
        );
    }
}
