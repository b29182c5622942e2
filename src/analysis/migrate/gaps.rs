//! The Fair Scheduler's settings that the new configuration has no equivalent of. They are found by reading that
//! configuration, whoever wrote it.

use serde::{Deserialize, Serialize};

use super::convert::Conversion;
use super::queues::renamed;
use super::today::{Today, find_queue, peak};
use super::writer::Target;
use crate::analysis::series::short_path;
use crate::config::fair::{
    FAIR_PREFIX, FairQueue, INCREMENT_MB_KEY, Maximum, Policy, RuleKind, fair_key, is_fair_key,
};
use crate::config::table::{Fidelity, lookup};
use crate::config::{Calculator, Config, Origin, QueueConfig, QueueKind, Resources};
use crate::editing::allocations::{
    AllocationFile, Owner, QUEUE_SETTINGS, RULES_TAG, parse_name, setting_name,
};
use crate::scenario::units::{memory, percent, some_of};
use crate::scenario::{Properties, PropertyEdits, Scenario, apply_edits};
use crate::sim::{QueueRecord, Run};

/// The keys that the conversion carries over, or that a gap of their own tells of.
const KNOWN_KEYS: [&str; 12] = [
    "allocation.file",
    "allow-undeclared-pools",
    "assignmultiple",
    "dynamic.max.assign",
    "locality.threshold.node",
    "locality.threshold.rack",
    "max.assign",
    "preemption",
    "preemption.cluster-utilization-threshold",
    "sizebasedweight",
    "user-as-default-queue",
    "waitTimeBeforeKill",
];

const NOT_SIMULATED: &str = "Not known: it is not simulated.";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    pub setting: String,
    /// What the Capacity Scheduler does in its place.
    pub instead: String,
    /// What becomes of the apps whose times depend on it.
    pub cost: String,
    /// What takes it out of today's settings, so that its cost can be measured.
    #[serde(skip)]
    without: PropertyEdits,
}

impl Gap {
    /// Today's scenario without this setting, unless its cost is known without a run.
    pub(super) fn scenario_without(&self, today: &Today) -> Option<Scenario> {
        let mut scenario = Some(&self.without)
            .filter(|edits| !edits.is_empty())
            .map(|_| Scenario::clone(&today.scenario))?;
        let (of_file, keys): (PropertyEdits, PropertyEdits) =
            self.without.clone().into_iter().partition(|(name, _)| parse_name(name).is_some());
        let mut file = AllocationFile::of(&scenario).ok()?;
        file.apply(&of_file).ok()?;
        scenario.fair_scheduler_xml = Some(file.into_text());
        apply_edits(&mut scenario.properties, &keys);
        Some(scenario)
    }
}

/// One of today's queues, listed or created, and what has become of it.
struct Change<'a> {
    config: QueueConfig,
    fair: FairQueue,
    /// None for one that is created.
    new_config: Option<&'a QueueConfig>,
    new_record: Option<&'a QueueRecord>,
}

impl Change<'_> {
    /// Its new guarantee and maximum in memory.
    fn new_bounds_mb(&self) -> Option<[i64; 2]> {
        let track = self.new_record?.tracks.first()?;
        Some([&track.guarantee, &track.maximum].map(|series| peak(series).memory_mb()))
    }
}

struct Finder<'a> {
    today: &'a Today,
    after: &'a Config,
    queues: Vec<Change<'a>>,
    /// All that the allocation file says.
    written: Properties,
    gaps: Vec<Gap>,
}

pub fn find(today: &Today, conversion: &Conversion, after: &Config, run: &Run) -> Vec<Gap> {
    let mut queues = Vec::<Change>::new();
    for record in &today.run.queues {
        let kind = if record.is_leaf { QueueKind::Leaf } else { QueueKind::Parent };
        let parent = record.parent.and_then(|parent| queues.get(parent.index())).map(|parent| &parent.config);
        let config = today.fair.queue(&today.config, parent, &record.path, (kind, Origin::Listed));
        let (path, Some(fair)) = (renamed(&conversion.queues, &record.path), config.fair.as_deref().cloned())
        else {
            continue;
        };
        let new_config = after.queues.iter().find(|queue| queue.path == path).map(|queue| &**queue);
        queues.push(Change { config, fair, new_config, new_record: find_queue(run, &path) });
    }
    let written = AllocationFile::of(&today.scenario).map(|file| file.settings()).unwrap_or_default();
    let mut finder = Finder { today, after, queues, written, gaps: Vec::new() };
    finder.maximums();
    finder.minimums();
    finder.running_apps();
    finder.preemption();
    finder.sharing();
    finder.placement(Target::of(&conversion.scenario));
    finder.keys();
    finder.gaps
}

impl Finder<'_> {
    fn add(&mut self, setting: String, instead: &str, without: PropertyEdits) {
        self.gaps.push(Gap { setting, instead: instead.to_owned(), cost: String::new(), without });
    }

    /// One gap for all the queues of which `instead` says something. It is told in the words for the first.
    fn of_queues(&mut self, tag: &str, instead: &dyn Fn(&Change) -> Option<String>) {
        let found: Vec<_> = self
            .queues
            .iter()
            .filter_map(|queue| Some((queue.config.path.as_str(), instead(queue)?)))
            .collect();
        let Some((_, first)) = found.first().cloned() else { return };
        let default_tag = QUEUE_SETTINGS
            .iter()
            .find(|setting| setting.tag == tag)
            .map_or("", |setting| setting.default_tag);
        let source = |path: &str| {
            let parent = path.rsplit_once('.').filter(|_| tag == "maxResources").map(|split| split.0);
            let of_children = parent.map(|parent| setting_name(Owner::Queue(parent), "maxChildResources"));
            let names = [
                Some(setting_name(Owner::Queue(path), tag)),
                of_children,
                Some(setting_name(Owner::Top, default_tag)),
            ];
            names.into_iter().flatten().find(|name| self.written.contains_key(name))
        };
        let without = found.iter().filter_map(|(path, _)| Some((source(path)?, None))).collect();
        let setting = format!("{tag} of {}", some_of(found.iter().map(|(path, _)| short_path(path))));
        self.add(setting, &first, without);
    }

    /// Edits that give all the settings with one of these tags a value, or none.
    fn all_with(&self, tags: &[&str], value: Option<&str>) -> PropertyEdits {
        let has_tag = |name: &&String| parse_name(name).is_some_and(|(_, tag)| tags.contains(&tag));
        self.written.keys().filter(has_tag).map(|name| (name.clone(), value.map(str::to_owned))).collect()
    }

    fn maximums(&mut self) {
        let today = self.today;
        let cap = |queue: &Change| {
            Some(today.fractions(queue.fair.maximum(&today.cluster))).filter(|cap| cap[0].min(cap[1]) < 1.0)
        };
        let now = |queue: &Change| Some(queue.new_bounds_mb()?[1] as f64 / today.cluster.memory_mb() as f64);
        let is_dropped =
            |queue: &Change| cap(queue).zip(now(queue)).map(|(cap, now)| now > cap[0] + 0.005 || now >= 1.0);
        self.of_queues("maxResources", &|queue| {
            let (name, now) = (short_path(&queue.config.path), percent(now(queue)?));
            is_dropped(queue)?.then(|| format!("It is not kept: {name} may now take {now} of the cluster."))
        });
        self.of_queues("maxResources", &|queue| {
            let is_whole = matches!(queue.fair.max_resources, Maximum::Share(shares) if shares[0] == shares[1]);
            let instead = "It becomes maximum-capacity, which is one percentage for both memory and vcores, so the cap grows with the cluster.";
            (!is_dropped(queue)? && !is_whole).then(|| instead.to_owned())
        });
    }

    fn minimums(&mut self) {
        let cluster_mb = self.today.cluster.memory_mb();
        let is_short = |queue: &Change| {
            let least_mb = Some(queue.fair.min_resources.memory_mb().min(cluster_mb))
                .filter(|_| queue.fair.min_resources != Resources::NONE)?;
            Some(queue.new_bounds_mb()?[0] + cluster_mb / 200 < least_mb)
        };
        self.of_queues("minResources", &|queue| {
            let (name, guarantee) = (short_path(&queue.config.path), memory(queue.new_bounds_mb()?[0]));
            let least = memory(queue.fair.min_resources.memory_mb());
            is_short(queue)?.then(|| {
                format!("It is not kept: {name} is guaranteed {guarantee}, and its minimum was {least}.")
            })
        });
        self.of_queues("minResources", &|queue| {
            let instead = "The queue's capacity is at least this minimum today, but shrinks with the cluster. A queue below its old minimum is no longer served before all others.";
            (!is_short(queue)?).then(|| instead.to_owned())
        });
    }

    fn running_apps(&mut self) {
        const INSTEAD: &str = "This version has no max-parallel-apps, which was added in Hadoop 3.3. Only the AM limit restricts how many apps run.";
        self.of_queues("maxRunningApps", &|queue| {
            (queue.new_config?.max_parallel_apps > queue.config.max_parallel_apps).then(|| INSTEAD.to_owned())
        });
        let allocations = &self.today.fair.allocations;
        let mut without = PropertyEdits::new();
        for (user, _) in
            allocations.users.iter().filter(|(user, limit)| self.after.user_max_parallel_apps(user) > limit.0)
        {
            without.insert(setting_name(Owner::User(user), "maxRunningApps"), None);
        }
        if allocations
            .other_users
            .as_ref()
            .is_some_and(|limit| self.after.user_max_parallel_apps("") > limit.0)
        {
            without.insert(setting_name(Owner::Top, "userMaxAppsDefault"), None);
        }
        if !without.is_empty() {
            self.add("maxRunningApps of users".to_owned(), INSTEAD, without);
        }
        let mut without = self.all_with(&["maxAMShare"], None);
        without.insert(setting_name(Owner::Top, "queueMaxAMShareDefault"), Some("-1".to_owned()));
        if self.queues.iter().any(|queue| queue.fair.max_am_share.is_some()) {
            let instead = "It becomes maximum-am-resource-percent. That is a fraction of the queue's capacity, or of what other queues leave free if that is more, and not of its fair share.";
            self.add("maxAMShare".to_owned(), instead, without);
        }
    }

    fn preemption(&mut self) {
        if self.today.preemption_timeout_s().is_none() {
            return;
        }
        let off = [(fair_key("preemption"), Some("false".to_owned()))].into();
        if !self.after.preemption.enabled {
            return self.add("preemption".to_owned(), "It is not kept: preemption is off.", off);
        }
        let instead = "The Capacity Scheduler has no timeout or threshold per queue. One max_wait_before_kill applies to all queues, and preemption gives a queue back its capacity.";
        self.add("Preemption timeouts and thresholds".to_owned(), instead, off);
        let always = [(fair_key("preemption.cluster-utilization-threshold"), Some("0".to_owned()))];
        self.add(
            "preemption.cluster-utilization-threshold".to_owned(),
            "The Capacity Scheduler has no such threshold, and preempts at any utilization.",
            always.into(),
        );
        self.of_queues("allowPreemptionFrom", &|queue| {
            let is_dropped = !queue.fair.is_preemptable && !queue.new_config?.preemption_disabled;
            is_dropped.then(|| "It is not kept: its containers may be preempted.".to_owned())
        });
    }

    fn sharing(&mut self) {
        let (today, is_dominant) = (self.today, self.after.calculator != Calculator::Memory);
        let mut all_drf = self.all_with(&["schedulingPolicy"], Some("drf"));
        all_drf.retain(|name, _| !self.written[name].eq_ignore_ascii_case("fifo"));
        all_drf.insert(setting_name(Owner::Top, "defaultQueueSchedulingPolicy"), Some("drf".to_owned()));
        if !is_dominant {
            let [memory_mb, vcores] = [0, 1].map(|kind| today.cluster.0[kind]);
            let used = today
                .run
                .queues
                .first()
                .and_then(|root| root.tracks.first())
                .map(|track| peak(&track.used))
                .unwrap_or_default();
            let cost = format!(
                "Today's run holds up to {} of the vcores and {} of the memory.",
                percent(used.vcores() as f64 / vcores.max(1) as f64),
                percent(used.memory_mb() as f64 / memory_mb as f64)
            );
            let instead =
                "The default calculator counts memory alone, so a node may be given more vcores than it has."
                    .to_owned();
            self.gaps.push(Gap { setting: "Vcores".to_owned(), instead, cost, ..Gap::default() });
        } else if today.has_policy(Policy::Fair) {
            let instead = "The whole cluster uses the dominant resource calculator, so that no node is given more vcores than it has. Queues are therefore compared as under drf, and not by memory alone.";
            self.add("schedulingPolicy fair".to_owned(), instead, all_drf);
        }
        let is_drf_leaf = |queue: &&Change| queue.config.is_leaf() && queue.fair.policy == Policy::Drf;
        let name = |queue: &Change| setting_name(Owner::Queue(&queue.config.path), "schedulingPolicy");
        let to_fair: PropertyEdits = self
            .queues
            .iter()
            .filter(is_drf_leaf)
            .map(|leaf| (name(leaf), Some("fair".to_owned())))
            .collect();
        if !to_fair.is_empty() {
            self.add(
                "schedulingPolicy drf".to_owned(),
                "Within a leaf, fair ordering compares apps by their memory alone.",
                to_fair,
            );
        }
        if today.has_acls()
            && !(self.after.acls_enabled
                && self.after.queues.first().is_some_and(|root| !root.submit_acl.everyone))
        {
            let instead = "They are not kept: the Capacity Scheduler checks ACLs only with yarn.acl.enable, and only if root's ACLs do not let everyone in.".to_owned();
            let cost = "Anyone may submit to any queue.".to_owned();
            self.gaps.push(Gap { setting: "aclSubmitApps".to_owned(), instead, cost, ..Gap::default() });
        }
    }

    fn placement(&mut self, target: Target) {
        let is_general = |kind: &RuleKind, creates: bool| match kind {
            RuleKind::Default(_) => false,
            RuleKind::Specified => creates,
            _ => true,
        };
        if !target.has_weights()
            && self.today.fair.rules.iter().any(|rule| is_general(&rule.kind, rule.creates))
        {
            let instead = "Before Hadoop 3.4, mappings have no fallback and most parents create no queues. Only today's users and queues are listed.".to_owned();
            let cost =
                "A new user gets no queue of their own, and an app that names an unlisted queue is rejected."
                    .to_owned();
            self.gaps.push(Gap { setting: RULES_TAG.to_owned(), instead, cost, ..Gap::default() });
        }
    }

    fn keys(&mut self) {
        let (today, settings) = (self.today, &self.today.fair.settings);
        let set = |key: String, value: String| PropertyEdits::from([(key, Some(value))]);
        if settings.assigns_multiple && settings.assigns_half {
            let instead = "The Capacity Scheduler allocates up to a fixed number of containers per heartbeat, and not half of the node's free resources.";
            self.add(
                "dynamic.max.assign".to_owned(),
                instead,
                set(fair_key("dynamic.max.assign"), "false".to_owned()),
            );
        }
        let (least_mb, increment_mb) =
            (today.config.minimum_allocation.memory_mb(), settings.increment.memory_mb());
        let new_mb = self.after.minimum_allocation.memory_mb();
        if new_mb != increment_mb || least_mb > increment_mb {
            let instead = format!(
                "The Capacity Scheduler has no increment, and rounds requests up to a multiple of the minimum allocation. That is now {}.",
                memory(new_mb)
            );
            let mut without = set(INCREMENT_MB_KEY.to_owned(), new_mb.to_string());
            without.extend(set("yarn.scheduler.minimum-allocation-mb".to_owned(), new_mb.to_string()));
            self.add(format!("increment-allocation of {}", memory(increment_mb)), &instead, without);
        }
        let is_known = |key: &str| {
            key.contains("increment-allocation") || KNOWN_KEYS.contains(&key.trim_start_matches(FAIR_PREFIX))
        };
        for key in today.scenario.properties.keys().filter(|key| is_fair_key(key) && !is_known(key)) {
            let setting = key.trim_start_matches(FAIR_PREFIX).to_owned();
            let mut gap = Gap {
                setting,
                instead: "The Capacity Scheduler has no such setting.".to_owned(),
                ..Gap::default()
            };
            if lookup(key).is_some_and(|found| found.property.fidelity != Fidelity::NotSimulated) {
                gap.without.insert(key.clone(), None);
            } else {
                NOT_SIMULATED.clone_into(&mut gap.cost);
            }
            self.gaps.push(gap);
        }
        let is_of_reservations = |name: &&String| {
            parse_name(name).is_some_and(|(_, tag)| tag.to_lowercase().contains("reservation"))
        };
        if self.written.keys().any(|name| is_of_reservations(&name)) {
            let (instead, cost) = ("It is not converted.".to_owned(), NOT_SIMULATED.to_owned());
            self.gaps.push(Gap {
                setting: "The reservation system".to_owned(),
                instead,
                cost,
                ..Gap::default()
            });
        }
    }
}
