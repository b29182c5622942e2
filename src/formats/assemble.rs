//! Makes one scenario of what was found, what is kept of the present one, and what must be assumed.

use std::collections::BTreeSet;

use super::found::{Found, Remark};
use super::leaves::Leaves;
use super::{pools, replay, starter, work};
use crate::config::{self, Config, PREFIX, queue_key};
use crate::scenario::units::plural;
use crate::scenario::{
    App, Imported, NodeGroup, PropertyEdits, Replays, Scenario, Severity, Stage, apply_edits, validate,
};

/// Each repair may bring the next fault to light, but not for ever.
const REPAIR_ROUNDS: usize = 12;

/// Where the nodes come from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Nodes {
    /// The files', as far as they tell.
    #[default]
    Files,
    /// Pools of m4.xlarge and m4.2xlarge.
    Catalogue,
    Present,
}

/// Where the work comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Work {
    /// The files' apps, or else a starting workload.
    #[default]
    Files,
    Present,
    None,
}

/// What people decide about an import.
#[derive(Clone, Default, PartialEq)]
pub struct Choices {
    pub hadoop_version: Option<String>,
    /// Whether the present settings stay where the files have none of their kind.
    pub keeps_settings: bool,
    pub nodes: Nodes,
    /// The pools as edited, in place of those that `nodes` gives.
    pub pools: Option<Vec<NodeGroup>>,
    pub work: Work,
    /// Whether a trace's apps whose queue does not exist are dealt to those that do.
    pub moves_strays: bool,
    /// Assumptions in place of the suggested ones.
    pub replay: Replays,
    /// Repairs that were picked.
    pub edits: PropertyEdits,
    /// Whether to make every plain repair of what Hadoop would refuse.
    pub repairs: bool,
}

impl Choices {
    /// The likely wishes of someone who has `present` on the page, or who has no page.
    pub fn suggested(found: &Found, present: Option<&Scenario>) -> Self {
        let is_on_page = present.is_some();
        let hadoop_version = found.hadoop_version.clone();
        let Some(base) = base(found, present) else { return Self { hadoop_version, ..Self::default() } };
        let is_own = base.imported.is_some() || found.link.is_some();
        let queues = config::hierarchy(&base.properties);
        let known: BTreeSet<_> =
            queues.iter().flat_map(|queue| [queue.name.as_str(), &queue.path]).chain([""]).collect();
        let keeps_queues = !found.has_queues()
            && (is_own || found.apps.iter().all(|app| known.contains(app.queue.as_str())));
        let nodes = match () {
            () if !found.pools.is_empty() || pools::has_size(&found.properties) => Nodes::Files,
            () if (is_own || !found.has_queues()) && !base.node_groups.is_empty() => Nodes::Present,
            () => Nodes::Catalogue,
        };
        let is_replay = base.apps.iter().any(|app| app.observed.is_some());
        let keeps_work = found.apps.is_empty()
            && !base.apps.is_empty()
            && (keeps_queues || is_replay || found.link.is_some());
        Self {
            hadoop_version: hadoop_version.or(base.hadoop_version.clone().filter(|_| is_own || keeps_queues)),
            keeps_settings: keeps_queues || is_own && !found.has_site,
            nodes,
            work: if keeps_work { Work::Present } else { Work::Files },
            moves_strays: is_on_page,
            ..Self::default()
        }
    }
}

/// A scenario among the files takes the present one's place.
fn base<'a>(found: &'a Found, present: Option<&'a Scenario>) -> Option<&'a Scenario> {
    found.link.as_ref().map(|link| &link.scenario).or(present)
}

/// A scenario, with all that there is to say of it, worst first.
pub struct Import {
    pub scenario: Scenario,
    pub remarks: Vec<Remark>,
    /// Whether some apps name a queue that does not exist, or did before they were moved.
    pub has_strays: bool,
}

impl Import {
    pub fn has(&self, severity: Severity) -> bool {
        self.remarks.iter().any(|remark| remark.problem.severity == severity)
    }
}

pub fn assemble(found: &Found, choices: &Choices, present: Option<&Scenario>) -> Import {
    let blank = Scenario::default();
    let base = base(found, present).unwrap_or(&blank);
    let import = Import { scenario: Scenario::default(), remarks: found.remarks.clone(), has_strays: false };
    let mut assembly = Assembly { found, choices, base, import };
    if found.is_only_link() {
        assembly.import.scenario = base.clone();
    } else {
        assembly.settings();
        assembly.nodes();
        assembly.work();
    }
    let mut import = assembly.import;
    import.scenario.hadoop_version.clone_from(&choices.hadoop_version);
    let problems = config::check(&import.scenario).problems.into_iter().chain(validate(&import.scenario));
    import.remarks.extend(problems.map(|problem| found.locate(problem)));
    import.remarks.sort_by_key(|remark| remark.problem.severity);
    import
}

/// Makes the plain repairs of what Hadoop would refuse, and gives their titles.
fn repair(scenario: &mut Scenario) -> Vec<String> {
    let mut titles = Vec::new();
    for _ in 0..REPAIR_ROUNDS {
        let (known, mut touched) = (titles.len(), BTreeSet::new());
        for problem in config::check(scenario).problems.into_iter().filter(|problem| problem.stops_run()) {
            let Some(repair) = &problem.repair else { continue };
            if repair.properties.keys().all(|key| touched.insert(key.clone())) {
                apply_edits(&mut scenario.properties, &repair.properties);
                titles.push(format!(
                    "Hadoop would refuse {problem}. Repaired: {}.",
                    repair.title.trim_end_matches('.')
                ));
            }
        }
        if titles.len() == known {
            break;
        }
    }
    titles
}

struct Assembly<'a> {
    found: &'a Found,
    choices: &'a Choices,
    base: &'a Scenario,
    import: Import,
}

impl Assembly<'_> {
    fn say(&mut self, severity: Severity, message: impl Into<String>) {
        self.import.remarks.push(Remark::general(severity, message));
    }

    fn settings(&mut self) {
        let (found, base, scenario) = (self.found, self.base, &mut self.import.scenario);
        "Imported cluster".clone_into(&mut scenario.name);
        let mut imported = Imported::default();
        if self.choices.keeps_settings {
            imported = base
                .imported
                .clone()
                .unwrap_or_else(|| Imported { properties: base.properties.clone(), partial: false });
            scenario.properties.clone_from(&base.properties);
            (scenario.seed, scenario.am_limit, scenario.memory_monitor) =
                (base.seed, base.am_limit, base.memory_monitor);
            if !found.has_queues() {
                (scenario.name, scenario.changes) = (base.name.clone(), base.changes.clone());
            }
        }
        for properties in [&mut scenario.properties, &mut imported.properties] {
            properties.retain(|key, _| !found.has_queues() || !key.starts_with(PREFIX));
            properties.extend(found.properties.clone());
        }
        imported.partial = found.partial || imported.partial && !found.has_queues();
        let is_untouched =
            self.choices.keeps_settings && found.properties.is_empty() && base.imported.is_none();
        scenario.imported = (!is_untouched).then_some(imported);
        self.assume_queues();
        if found.partial {
            self.say(Severity::Note, "A scheduler reply shows no mappings, ACLs or preemption timings, so only changes can be exported. Add capacity-scheduler.xml or the scheduler-conf reply for the rest.");
        }
        apply_edits(&mut self.import.scenario.properties, &self.choices.edits);
        for title in if self.choices.repairs { repair(&mut self.import.scenario) } else { Vec::new() } {
            self.say(Severity::Warning, title);
        }
    }

    /// Sets a key that the files leave out, as if it had been imported, so that it is no change.
    fn assume(&mut self, key: String, value: String) {
        let Scenario { properties, imported, .. } = &mut self.import.scenario;
        for properties in imported.iter_mut().map(|imported| &mut imported.properties).chain([properties]) {
            properties.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }

    fn assume_queues(&mut self) {
        let (found, properties) = (self.found, &self.import.scenario.properties);
        if let Some(list) = properties.get(&queue_key("root", "queues")) {
            if found.is_overlay && list.split(',').any(|name| name.trim() == "default") {
                self.assume(queue_key("root.default", "capacity"), "100".to_owned());
            }
            return;
        }
        let is_named = |app: &App| !["", "default", "root.default"].contains(&app.queue.as_str());
        let sets_other_queue = |key: &String| {
            config::table::lookup(key)
                .and_then(|found| found.queue)
                .is_some_and(|path| path != "root" && path != "root.default")
        };
        if properties.keys().any(sets_other_queue) && !found.is_overlay {
            self.say(Severity::Warning, "Hadoop would refuse these settings on their own: there is no yarn.scheduler.capacity.root.queues, which lists the queues.");
        }
        if found.apps.iter().any(is_named) {
            self.say(Severity::Note, "The files have no queues, so those that the apps name are assumed, with equal shares that one user may exceed.");
        } else {
            self.say(Severity::Note, "The files have no queues, so one is assumed: default, at 100%.");
        }
        for (key, value) in work::queues_for(&found.apps) {
            self.assume(key, value);
        }
    }

    fn nodes(&mut self) {
        let (scenario, mut notes) = (&mut self.import.scenario, Vec::new());
        scenario.node_groups = match self.choices.nodes {
            Nodes::Files => pools::from_files(&self.found.pools, &scenario.properties, &mut notes),
            Nodes::Catalogue => pools::from_catalogue(&scenario.properties),
            Nodes::Present => self.base.node_groups.clone(),
        };
        let labels = if self.choices.nodes == Nodes::Present {
            &self.base.shared_labels
        } else {
            &self.found.shared_labels
        };
        scenario.shared_labels.clone_from(labels);
        if let Some(edited) = &self.choices.pools {
            scenario.node_groups.clone_from(edited);
        } else if self.choices.nodes == Nodes::Catalogue {
            notes.push(
                "The files have no nodes, so pools of m4.xlarge and m4.2xlarge are assumed.".to_owned(),
            );
        }
        let labels = scenario.properties.keys().filter_map(|key| config::table::lookup(key)?.label);
        let unused: BTreeSet<_> =
            labels.filter(|label| scenario.node_groups.iter().all(|pool| pool.label != *label)).collect();
        if !unused.is_empty() {
            let labels = Vec::from_iter(unused).join(", ");
            notes.push(format!("No node has the label {labels}: settings do not say which nodes have a label. Give it to a pool to simulate it."));
        }
        notes.into_iter().for_each(|note| self.say(Severity::Note, note));
    }

    fn work(&mut self) {
        let scenario = &mut self.import.scenario;
        match self.choices.work {
            Work::None => return,
            Work::Present => {
                (scenario.apps, scenario.replay) = (self.base.apps.clone(), self.base.replay.clone());
                scenario.duration_s = self.base.duration_s;
                return;
            }
            Work::Files => self.allow_largest_container(),
        }
        // Work is fitted to a refused configuration as it would be once repaired, or else to its apps' queues.
        let mut cluster = self.import.scenario.clone();
        repair(&mut cluster);
        let config = config::load(&cluster.properties).config.or_else(|| {
            cluster.properties = work::queues_for(&self.found.apps);
            config::load(&cluster.properties).config.filter(|_| !self.found.apps.is_empty())
        });
        match config {
            Some(config) => self.fit_work(&cluster, &config),
            None => self.import.scenario.apps.clone_from(&self.found.apps),
        }
    }

    fn fit_work(&mut self, cluster: &Scenario, config: &Config) {
        let leaves = Leaves::new(cluster, config);
        let mut apps = self.found.apps.clone();
        if apps.is_empty() {
            apps = starter::apps(cluster, &leaves);
            let queues: BTreeSet<_> = apps.iter().map(|app| &app.queue).collect();
            let note = format!(
                "The files have no apps, so a starting workload is made up: {} in {}.",
                plural(apps.len() as u64, "app"),
                plural(queues.len() as u64, "queue")
            );
            self.say(
                Severity::Note,
                if apps.is_empty() {
                    "The files have no apps, and no queue has room on these nodes for a starting workload."
                        .to_owned()
                } else {
                    note
                },
            );
        } else {
            self.place(&mut apps, &leaves);
            self.replay(&mut apps, &leaves);
        }
        self.import.scenario.apps = apps;
        self.import.scenario.duration_s = work::duration_s(&self.import.scenario, &leaves);
    }

    /// Apps that ran were within the maximum allocation, so an unknown one is taken to allow them.
    fn allow_largest_container(&mut self) {
        let sizes = self.found.apps.iter().filter(|app| app.observed.is_none()).flat_map(|app| {
            app.stages
                .iter()
                .filter(|stage| stage.count > 0)
                .map(|stage| [stage.memory_mb, stage.vcores])
                .chain([[app.am.memory_mb, app.am.vcores]])
        });
        let largest = sizes.fold([0, 0], |largest, size| [largest[0].max(size[0]), largest[1].max(size[1])]);
        for ((unit, default), largest) in [("mb", 8192), ("vcores", 4)].into_iter().zip(largest) {
            let key = format!("yarn.scheduler.maximum-allocation-{unit}");
            if largest > default
                && !self.found.has_site
                && !self.import.scenario.properties.contains_key(&key)
            {
                self.say(
                    Severity::Note,
                    format!("{key} is not in the files, so it is assumed to be {largest}, as the apps need."),
                );
                self.assume(key, largest.to_string());
            }
        }
    }

    fn place(&mut self, apps: &mut [App], leaves: &Leaves) {
        let is_stray = |app: &App| !app.queue.is_empty() && !leaves.has(&app.queue);
        let strays: BTreeSet<_> =
            apps.iter().filter(|app| is_stray(app)).map(|app| app.queue.as_str()).collect();
        self.import.has_strays = apps.iter().any(|app| is_stray(app) && !app.admitted);
        let moves = self.choices.moves_strays && self.import.has_strays;
        if !strays.is_empty() {
            let fate = if moves {
                "They are dealt to the queues that do"
            } else {
                "They are rejected, unless a mapping or auto-creation gives them one"
            };
            let names = Vec::from_iter(strays.iter().copied().take(5)).join(", ");
            self.say(
                Severity::Warning,
                format!("Some apps name a queue that does not exist, such as {names}. {fate}."),
            );
        }
        if apps.iter().any(|app| app.queue.is_empty()) && leaves.open.len() > 1 {
            self.say(
                Severity::Note,
                "Apps that name no queue are dealt to the queues in proportion to their capacities.",
            );
        }
        if apps.iter().any(|app| app.user.is_empty()) {
            self.say(Severity::Note, "Apps that name no user are given one.");
        }
        work::place(apps, leaves, &|app| app.queue.is_empty() || moves && is_stray(app) && !app.admitted);
    }

    fn replay(&mut self, apps: &mut [App], leaves: &Leaves) {
        let largest_node_mb = self
            .import
            .scenario
            .node_groups
            .iter()
            .map(|pool| pool.memory_mb)
            .max()
            .filter(|mb| *mb > 0)
            .unwrap_or(u32::MAX);
        let knows_cluster = !self.found.pools.is_empty()
            || self.choices.nodes == Nodes::Present
            || self.choices.pools.is_some();
        let mut replays = replay::suggest(apps, leaves, largest_node_mb, knows_cluster);
        replays
            .iter_mut()
            .for_each(|(queue, replay)| *replay = self.choices.replay.get(queue).copied().unwrap_or(*replay));
        let mut unstarted = 0_u64;
        for app in apps.iter_mut().filter(|app| app.admitted) {
            replays.get(&app.queue).into_iter().for_each(|replay| replay::shape(app, *replay));
            if app.am.memory_mb == 0 {
                app.am.memory_mb = 1024;
                app.stages =
                    vec![Stage { count: 1, memory_mb: 1024, vcores: 1, duration_s: 60, ..Stage::default() }];
                unstarted += 1;
            }
        }
        if unstarted > 0 {
            self.say(
                Severity::Note,
                format!(
                    "{} had not started, and each is given one task of a minute.",
                    plural(unstarted, "app")
                ),
            );
        }
        if !replays.is_empty() {
            self.say(Severity::Note, "Finished apps keep their queue, and do the work that their memorySeconds show, not their elapsed time, which includes waiting. Container size and parallelism are assumed for each queue.");
        }
        self.import.scenario.replay = replays;
    }
}
