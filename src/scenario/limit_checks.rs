//! Holds a whole scenario against the limits.

use super::limits::{DURATION_S, NODES, at_most, check_apps, check_queues};
use super::{Place, Problem, Scenario, apply_edits};

impl Scenario {
    /// The limits that it is past.
    pub fn exceeded_limits(&self) -> Vec<Problem> {
        let nodes = self.node_groups.iter().map(|group| u64::from(group.slots())).sum();
        let field = |name: &str| Place::Field(name.to_owned());
        let checks = [
            at_most(field("duration_s"), self.duration_s.into(), DURATION_S.into(), "seconds")
                .map_err(|problem| Problem { message: format!("{} (31 days)", problem.message), ..problem }),
            at_most(field("node_groups"), nodes, NODES.into(), "nodes"),
            check_apps(self.app_count()),
            check_queues(&self.properties).and_then(|()| check_changed_queues(self)),
        ];
        checks.into_iter().filter_map(Result::err).collect()
    }
}

fn check_changed_queues(scenario: &Scenario) -> Result<(), Problem> {
    let changes = scenario.change_order().into_iter().map(|index| &scenario.changes[index]);
    let mut in_force = None;
    for change in changes.filter(|change| change.properties.keys().any(|key| key.ends_with(".queues"))) {
        let properties = in_force.get_or_insert_with(|| scenario.properties.clone());
        apply_edits(properties, &change.properties);
        check_queues(properties)?;
    }
    Ok(())
}
