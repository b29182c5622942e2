//! What keeps a plan from being searched. None of it stops a run.

use std::collections::BTreeMap;

use super::conditions::queue_paths;
use super::goals::is_within;
use super::growth;
use super::instance_types::priced;
use crate::config::{self, hierarchy, table};
use crate::nodes::lacks_spot_price;
use crate::platform::catalogue;
use crate::scenario::{Goal, Grows, NodeGroup, Place, Plan, Problem, Scenario, Severity, limits, units};

/// The errors in a scenario's plan, and what in it may not be meant.
pub fn problems(scenario: &Scenario) -> Vec<Problem> {
    let mut checks = Checks { scenario, found: Vec::new() };
    let empty = Plan::default();
    let plan = scenario.plan.as_ref().unwrap_or(&empty);
    checks.require(!plan.goals.is_empty(), "goals", "state at least one goal");
    for (index, goal) in plan.goals.iter().enumerate() {
        checks.goal(&format!("goals[{index}]"), goal);
    }
    checks.conditions(plan);
    checks.counts(plan);
    checks.purchases(plan);
    checks.settings(plan);
    checks.questions(plan);
    for group in &scenario.node_groups {
        checks.group(plan, group);
    }
    checks.found
}

struct Checks<'a> {
    scenario: &'a Scenario,
    found: Vec<Problem>,
}

impl Checks<'_> {
    fn require(&mut self, holds: bool, field: &str, cause: &str) {
        if !holds {
            self.found.push(Problem::error(Place::Field(format!("plan.{field}")), cause));
        }
    }

    /// A queue that is not listed may still be created for an app.
    fn queue(&mut self, field: &str, queue: &str) {
        let properties = &self.scenario.properties;
        let is_listed =
            queue.is_empty() || hierarchy(properties).iter().any(|listed| is_within(&listed.path, queue));
        let may_be_created =
            properties.keys().any(|key| key.contains(".auto-")) || !self.scenario.changes.is_empty();
        let is_fair_queue = || {
            let config =
                config::load_in(self.scenario, properties).config.filter(|config| config.fair.is_some());
            let listed = config.map(|config| config.queues.into_iter().map(|listed| listed.path.clone()));
            listed.is_some_and(|listed| {
                listed.chain(queue_paths(self.scenario)).any(|path| is_within(&path, queue))
            })
        };
        self.require(
            is_listed || may_be_created || is_fair_queue(),
            field,
            &format!("no queue is named `{queue}`"),
        );
    }

    fn goal(&mut self, at: &str, goal: &Goal) {
        let figures = "give exactly one of `done_by_s`, `deadline`, `within_s`, `wait_s`, `run_s`, `guarantee_within_s`, `lost_work_percent`, \
            `no_failures` and `budget_per_month`";
        self.require(goal.bound().is_some(), at, figures);
        self.require(goal.bound().is_none_or(|(_, most)| most >= 0.0), at, "a limit cannot be below 0");
        let is_timed = goal.wait_s.or(goal.run_s).is_some();
        let percentile = &format!("{at}.percentile");
        self.require(
            goal.percentile.is_none() || is_timed,
            percentile,
            "only `wait_s` and `run_s` take a percentile",
        );
        self.require(
            goal.percentile.is_none_or(|share| share > 0.0 && share <= 100.0),
            percentile,
            "a percentile must be above 0 and at most 100",
        );
        self.require(
            goal.met_percent.is_none_or(|share| share > 0.0 && share <= 100.0),
            &format!("{at}.met_percent"),
            "a percentage must be above 0 and at most 100",
        );
        let series = goal
            .app
            .rsplit_once('-')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map(|(stem, _)| stem);
        let is_known = self.scenario.apps.iter().any(|app| goal.names(app) || Some(&*app.name) == series);
        self.require(
            goal.app.is_empty() || is_known,
            &format!("{at}.app"),
            &format!("no app is named `{}`", goal.app),
        );
        self.queue(&format!("{at}.queue"), &goal.queue);
    }

    fn conditions(&mut self, plan: &Plan) {
        for (queue, factor) in &plan.growth {
            self.queue("growth", queue);
            self.require(
                *factor > 0.0 && *factor <= limits::GROWTH.into(),
                "growth",
                "a growth factor must be above 0 and at most 1,000; 1.2 means 20% more",
            );
        }
        self.require(
            plan.seeds.is_none_or(|seeds| (1..=limits::SEEDS).contains(&seeds)),
            "seeds",
            "the number of random trials must be from 1 to 100",
        );
        self.require(plan.max_candidates != Some(0), "max_candidates", "at least one candidate must be run");
        self.groups("owned", plan.owned.keys().collect());
        self.groups("group_down", plan.group_down.iter().collect());
    }

    fn groups(&mut self, field: &str, names: Vec<&String>) {
        for name in names {
            let is_known = self.scenario.node_groups.iter().any(|group| group.name == *name);
            self.require(is_known, field, &format!("no group is named `{name}`"));
        }
    }

    fn counts(&mut self, plan: &Plan) {
        for (field, ranges) in ranges(plan) {
            self.groups(field, ranges.keys().collect());
            self.require(
                ranges.values().all(|[low, high]| low <= high),
                field,
                "the first number must not be above the second",
            );
        }
        let most = |group: &NodeGroup| {
            let highest =
                ranges(plan).into_iter().filter_map(|(_, ranges)| Some(ranges.get(&group.name)?[1]));
            u64::from(highest.chain(plan.owned.get(&group.name).copied()).max().unwrap_or(group.count))
        };
        let nodes: u64 = self.scenario.node_groups.iter().map(most).sum();
        let cause =
            format!("{} nodes are over the limit of {}", units::count(nodes), units::count(limits::NODES));
        self.require(nodes <= limits::NODES.into(), "counts", &cause);
    }

    fn purchases(&mut self, plan: &Plan) {
        self.groups("instance_types", plan.instance_types.keys().collect());
        self.groups("spot_shares", plan.spot_shares.keys().collect());
        for (group, names) in &plan.instance_types {
            let own: Vec<_> =
                self.scenario.node_groups.iter().filter(|own| own.name == *group).cloned().collect();
            for cause in
                names.iter().filter_map(|name| priced(self.scenario, name, &own).err()).collect::<Vec<_>>()
            {
                self.require(false, "instance_types", &cause);
            }
        }
        for (field, prices) in [("prices", &plan.prices), ("fees", &plan.fees)] {
            for name in
                prices.keys().filter(|name| catalogue::find(name).is_none_or(|kind| kind.name != **name))
            {
                self.require(false, field, &format!("the catalogue has no `{name}`"));
            }
            let is_in_range = prices.values().all(|price| (0.0..=1e9).contains(price));
            self.require(is_in_range, field, "a price must be from 0 to 1,000,000,000");
        }
        self.require(
            plan.spot_shares.values().flatten().all(|share| (0.0..=1.0).contains(share)),
            "spot_shares",
            "a share must be from 0 to 1",
        );
    }

    fn settings(&mut self, plan: &Plan) {
        for (key, values) in &plan.properties {
            let field = &format!("properties.{key}");
            self.require(!values.is_empty(), field, "give at least one value");
            self.require(
                table::lookup(key).is_some(),
                field,
                "this is not the full key of a property that Hadoop reads",
            );
        }
        let has_spark = self.scenario.apps.iter().any(|app| app.spark.is_some());
        self.require(plan.executors.is_empty() || has_spark, "executors", "there is no Spark app");
        self.require(
            plan.executors.iter().all(|shape| shape.memory_mb > 0 && shape.cores > 0),
            "executors",
            "an executor needs memory and a core",
        );
    }

    fn questions(&mut self, plan: &Plan) {
        if let Some(forecast) = &plan.forecast {
            let cause = format!("a forecast is for at most {} months", limits::FORECAST_MONTHS);
            self.require(forecast.months <= limits::FORECAST_MONTHS, "forecast.months", &cause);
            let overall = [("forecast.growth_percent_per_month", &forecast.growth_percent_per_month)];
            let of_teams = forecast.teams.values().map(|percent| ("forecast.teams", percent));
            for (field, &percent) in overall.into_iter().chain(of_teams) {
                let is_in_range =
                    percent > -100.0 && growth::factor(percent, forecast.months) <= limits::GROWTH.into();
                let cause = "growth must be above -100%, and add up to at most 1,000 times today's work";
                self.require(is_in_range, field, cause);
                let cause = "only data can shrink; to have fewer jobs, remove them from the work";
                self.require(percent >= 0.0 || forecast.grows == Grows::Data, field, cause);
            }
            self.require(
                forecast.lead_time_days <= 3650,
                "forecast.lead_time_days",
                "the lead time must be at most 3,650 days",
            );
        }
        let is_in_range = plan.trials.is_none_or(|trials| (1..=limits::TRIALS).contains(&trials));
        self.require(is_in_range, "trials", "the number of trials must be from 1 to 10,000");
        if let Some(removal) = &plan.drop {
            self.require(removal.nodes > 0, "drop.nodes", "at least one node must be dropped");
            self.groups("drop.group", [&removal.group].into_iter().filter(|name| !name.is_empty()).collect());
        }
        if let Some(size) = &plan.size {
            let times = 0..=limits::DURATION_S;
            let cause = "the time must be from 1 second to 31 days";
            self.require(size.within_s > 0 && times.contains(&size.within_s), "size.within_s", cause);
            self.require(size.startup_s.is_none_or(|time| times.contains(&time)), "size.startup_s", cause);
            self.require(
                size.spot_discount_percent.is_none_or(|percent| (0.0..100.0).contains(&percent)),
                "size.spot_discount_percent",
                "a discount must be at least 0 and below 100%",
            );
            self.require(
                size.spot_losses_per_hour.is_none_or(|rate| (0.0..=60.0).contains(&rate)),
                "size.spot_losses_per_hour",
                "the rate must be from 0 to 60 an hour",
            );
        }
    }

    fn group(&mut self, plan: &Plan, group: &NodeGroup) {
        let name = &group.name;
        let (types, shares) = (
            plan.instance_types.get(name).map_or(0, Vec::len),
            plan.spot_shares.get(name).map_or(0, Vec::len),
        );
        let mut choices = types.max(1) as u64 * shares.max(1) as u64;
        for (field, ranges) in ranges(plan) {
            let Some([low, high]) = ranges.get(name) else { continue };
            choices = choices.saturating_mul(u64::from(high.saturating_sub(*low)) + 1);
            self.require(
                field == "counts" || group.autoscale.is_some(),
                field,
                &format!("`{name}` has no `autoscale`"),
            );
        }
        let owned = plan.owned.get(name).copied().unwrap_or(0);
        if let Some(autoscale) = group.autoscale {
            let lowest_min = plan.autoscale_min.get(name).map_or(autoscale.min, |range| range[0].max(owned));
            let highest_max = plan.autoscale_max.get(name).map_or(autoscale.max, |range| range[1].max(owned));
            self.require(
                lowest_min <= highest_max,
                "autoscale_min",
                &format!("for `{name}`, every `min` is above every `max`"),
            );
        }
        self.require(
            choices <= limits::GROUP_CHOICES,
            "counts",
            &format!("`{name}` has {} choices, over the limit of 100,000", units::count(choices)),
        );
        self.require(
            shares == 0 || group.spot.is_some(),
            "spot_shares",
            &format!("`{name}` has no `spot`, which gives the price and the rate of losses"),
        );
        let cause =
            format!("the nodes of `{name}` are owned, so their type is fixed; add a group for the new ones");
        self.require(types == 0 || owned == 0, "instance_types", &cause);
        self.prices(plan, group, choices > 1);
    }

    /// Where a group's cost differs between candidates, or counts to a budget, no answer is right without its prices.
    fn prices(&mut self, plan: &Plan, group: &NodeGroup, is_varied: bool) {
        let name = &group.name;
        let has_types = plan.instance_types.get(name).is_some_and(|types| !types.is_empty());
        let shares = plan.spot_shares.get(name).filter(|shares| !shares.is_empty());
        let may_have_spot = shares.map(|shares| shares.iter().any(|&share| share > 0.0));
        let spot_price = group.spot.and_then(|spot| spot.price_per_hour);
        let lacks_spot = may_have_spot.map_or(lacks_spot_price(group), |may| may && spot_price.is_none());
        let is_all_spot = shares.is_none() && group.spot.is_some_and(|spot| spot.share >= 1.0);
        // With a choice of types, a spot price is kept as a discount on the group's own price.
        let needs_own = if has_types { spot_price.is_some() } else { !is_all_spot };
        let lacks_own = needs_own && group.price_per_hour.is_none();
        let (field, missing) = match (lacks_own, lacks_spot) {
            (true, _) => ("price_per_hour", "a `price_per_hour`"),
            (_, true) => (
                "spot.price_per_hour",
                "a `spot.price_per_hour`, as spot nodes cost less than those on demand",
            ),
            _ => return,
        };
        let is_added = group.slots() > plan.owned.get(name).copied().unwrap_or(0);
        let has_budget = plan.goals.iter().any(|goal| goal.budget_per_month.is_some());
        let competes = group.autoscale.is_some()
            && self.scenario.node_groups.iter().any(|other| other.price_per_hour.is_some());
        if is_varied || (is_added && (has_budget || competes)) {
            let index = self.scenario.node_groups.iter().position(|other| other.name == *name).unwrap_or(0);
            let place = Place::Field(format!("node_groups[{index}].{field}"));
            self.found.push(Problem::error(place, format!("to be planned, `{name}` needs {missing}")));
        } else if group.slots() > 0 {
            let cause = format!("`{name}` has no `{field}`, so the costs leave out those nodes");
            self.found.push(Problem::new(Severity::Note, Place::Field("plan".to_owned()), cause));
        }
    }
}

fn ranges(plan: &Plan) -> [(&'static str, &BTreeMap<String, [u32; 2]>); 3] {
    [("counts", &plan.counts), ("autoscale_min", &plan.autoscale_min), ("autoscale_max", &plan.autoscale_max)]
}
