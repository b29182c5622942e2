//! The checks of a scenario outside its properties, which `config` checks.

mod checks;
mod jobs;
mod models;
mod names;

use std::collections::BTreeMap;
use std::fmt::Arguments;

use super::limits::NUMBER;
use super::units::count;
use super::{App, Locality, NodeGroup, Problem, Scenario, json};
use checks::Checks;

/// What all apps together may ask for of one resource, so that sums stay well within 64 bits.
const DEMAND: u128 = 1 << 60;

/// Everything wrong with a scenario's nodes and work, and the limits that it is past, worst first.
pub fn validate(scenario: &Scenario) -> Vec<Problem> {
    let mut checks = Checks { errors: scenario.exceeded_limits(), ..Checks::default() };
    checks.errors.extend(json::check_version(scenario.version.into()).err());
    for (index, group) in scenario.node_groups.iter().enumerate() {
        checks.group(format_args!("node_groups[{index}]"), group);
    }
    for (index, app) in scenario.apps.iter().enumerate() {
        checks.app(format_args!("apps[{index}]"), app);
    }
    for (framework, delays) in &scenario.delays {
        checks.delays(format_args!("delays.{}", framework.key()), *delays);
    }
    checks.schedules(scenario);
    checks.variation(scenario.variation);
    let lengths = scenario.series_lengths();
    checks.names(scenario, &lengths);
    checks.dependencies(scenario);
    if scenario.apps.iter().zip(lengths).map(demand).sum::<u128>() > DEMAND {
        checks.error(format_args!("apps"), "together they ask for more than can be counted");
    }
    checks.errors.extend(checks.warnings);
    checks.errors.extend(scenario.lesson.iter().flat_map(|lesson| lesson.problems()));
    checks.errors
}

/// The most of any one resource that an entry's tasks ask for at once.
fn demand((app, length): (&App, Option<u32>)) -> u128 {
    let stages = app.stages.iter().map(|stage| {
        let largest = stage.resources.values().fold(stage.memory_mb.max(stage.vcores), |a, b| a.max(*b));
        u128::from(stage.count) * u128::from(largest)
    });
    stages.max().unwrap_or(0) * u128::from(length.unwrap_or(1))
}

impl<'a> Checks<'a> {
    fn group(&mut self, at: Arguments, group: &'a NodeGroup) {
        self.logged_name(at, &group.name);
        self.scaling(at, group);
        if self.node_counts.insert(&group.name, group.slots()).is_some() {
            self.error(format_args!("{at}.name"), &format!("another group is named `{}`", group.name));
        }
        self.size(at, group.memory_mb, group.vcores, &group.resources);
        if !is_label(&group.label) {
            let rule =
                "a label has up to 255 letters, digits, `-` and `_`, and starts with a letter or digit";
            self.error(format_args!("{at}.label"), rule);
        }
        if group.racks.iter().any(String::is_empty) {
            self.error(format_args!("{at}.racks"), "a rack needs a name");
        }
        self.racks.extend(group.racks.iter().take(group.slots() as usize).map(String::as_str));
        self.racks.extend(group.racks.is_empty().then_some("default-rack"));
        if group.leave_s.is_some_and(|leave_s| leave_s <= group.join_s) {
            self.warn(format_args!("{at}.leave_s"), "this is not after `join_s`, so the nodes never leave");
        }
        for (field, price) in [("price_per_hour", group.price_per_hour), ("fee_per_hour", group.fee_per_hour)]
        {
            if price.is_some_and(|price| !(0.0..=f64::from(NUMBER)).contains(&price)) {
                self.error(
                    format_args!("{at}.{field}"),
                    &format!("a price must be from 0 to {}", count(NUMBER)),
                );
            }
        }
        if group.machine.is_some_and(|machine| machine.memory_mb == 0 || machine.cores == 0) {
            self.error(format_args!("{at}.machine"), "a machine needs some memory and at least one core");
        }
    }

    fn app(&mut self, at: Arguments, app: &App) {
        self.logged_name(at, &app.name);
        self.models(at, app);
        if app.user.is_empty() {
            self.error(format_args!("{at}.user"), "an app needs a user");
        }
        self.number(at, "submit_s", app.submit_s);
        self.number(at, "lifetime_s", app.lifetime_s.unwrap_or(0));
        if let Some(series) = &app.repeat {
            let last_s = series.every_s.saturating_mul(series.count.saturating_sub(1));
            if last_s.saturating_add(app.submit_s) > NUMBER {
                let cause = format!("the series goes on past second {}", count(NUMBER));
                self.error(format_args!("{at}.repeat"), &cause);
            }
        }
        self.size(format_args!("{at}.am"), app.am.memory_mb, app.am.vcores, &app.am.resources);
        for (index, stage) in app.stages.iter().enumerate() {
            let at = format_args!("{at}.stages[{index}]");
            self.number(at, "count", stage.count);
            self.number(at, "duration_s", stage.duration_s);
            self.number(at, "pause_s", stage.pause_s);
            self.size(at, stage.memory_mb, stage.vcores, &stage.resources);
            if let Some(locality) = &stage.locality {
                self.locality(format_args!("{at}.locality"), locality);
            }
        }
    }

    fn locality(&mut self, at: Arguments, locality: &Locality) {
        if let Some(node) = locality.nodes.iter().find(|node| !self.has_node(node)) {
            self.warn(
                format_args!("{at}.nodes"),
                &format!("no node is named `{node}`, so it is not asked for"),
            );
        }
        if let Some(rack) = locality.racks.iter().find(|rack| !self.racks.contains(rack.as_str())) {
            self.warn(format_args!("{at}.racks"), &format!("no node is in rack `{rack}`"));
        }
        if locality.strict && locality.nodes.is_empty() && locality.racks.is_empty() {
            self.warn(format_args!("{at}.strict"), "no node or rack is listed, so the tasks can run nowhere");
        }
    }

    fn has_node(&self, name: &str) -> bool {
        let Some((group, digits)) = name.rsplit_once('-') else { return false };
        let nodes = self.node_counts.get(group).copied().unwrap_or(0);
        !digits.starts_with(['0', '+']) && digits.parse().is_ok_and(|number: u32| number <= nodes)
    }

    fn logged_name(&mut self, at: Arguments, name: &str) {
        if name.contains(char::is_control) {
            self.error(
                format_args!("{at}.name"),
                "a name cannot hold a line break or other control character",
            );
        }
    }

    fn size(&mut self, at: Arguments, memory_mb: u32, vcores: u32, resources: &BTreeMap<String, u32>) {
        self.number(at, "memory_mb", memory_mb);
        self.number(at, "vcores", vcores);
        for (name, amount) in resources {
            self.number(format_args!("{at}.resources"), name, *amount);
            if matches!(name.as_str(), "memory" | "memory-mb" | "vcores") {
                let cause = "this is not a custom resource; use the fields `memory_mb` and `vcores`";
                self.error(format_args!("{at}.resources.{name}"), cause);
            }
        }
    }
}

/// Agrees with Hadoop's `NodeLabelUtil`. The empty name stands for no label.
fn is_label(name: &str) -> bool {
    name.len() <= 255
        && !name.starts_with(['-', '_'])
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}
