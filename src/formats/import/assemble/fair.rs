//! Which scheduler an import runs, and the Fair Scheduler's allocation file.

use std::collections::BTreeSet;

use super::assembly::Assembly;
use crate::config::fair::{ALLOCATIONS_FIELD, FAIR_SCHEDULER, SCHEDULER_KEY, is_capacity_key, is_fair_key};
use crate::config::{self, Resources};
use crate::editing::allocations::{AllocationFile, Owner};
use crate::editing::runs_fair;
use crate::formats::import::part::Source;
use crate::formats::import::remark::some_of;
use crate::platform::{self, Platform};
use crate::scenario::units::plural;
use crate::scenario::{App, FAIR_FILE, Scenario, Severity};
use crate::scheduler::FairPreview;

const OLDER_VERSION: &str = "3.2.4";
/// Each queue that is added has the file read again.
const MOST_ADDED_QUEUES: usize = 500;

impl Assembly<'_> {
    /// Comes after the settings and the platform. A file of queues chooses its scheduler, unless another file does.
    pub(super) fn scheduler(&mut self) {
        let found = self.found;
        if self.choices.keeps_settings && !found.has_capacity_queues() {
            let earlier = self
                .base
                .imported
                .as_ref()
                .map_or(&self.base.fair_scheduler_xml, |earlier| &earlier.fair_scheduler_xml);
            self.set_allocation_file(earlier.clone());
            self.import.scenario.fair_scheduler_xml.clone_from(&self.base.fair_scheduler_xml);
        }
        let is_chosen = found.properties.contains_key(SCHEDULER_KEY);
        if let Some(allocations) = &found.allocations {
            self.set_allocation_file(Some(allocations.text.clone()));
            // CDP keeps the pools of the CDH that it was upgraded from.
            let is_left_over =
                allocations.source != Source::File && Platform::of(&self.import.scenario).title() == "CDP";
            if !is_chosen
                && !is_left_over
                && !found.has_capacity_queues()
                && !runs_fair(&self.import.scenario)
            {
                self.edit_imported(|properties| {
                    _ = properties.insert(SCHEDULER_KEY.to_owned(), FAIR_SCHEDULER.to_owned())
                });
                if found.has_site && allocations.source == Source::File {
                    self.say(Severity::Warning, format!("No file sets {SCHEDULER_KEY}, and Hadoop's default is the Capacity Scheduler. The Fair Scheduler is assumed, since there is an allocation file."));
                }
            }
            if allocations.source == Source::File && !found.has_site {
                self.say(Severity::Note, "Preemption and assignmultiple are set in yarn-site.xml. Without that file they have their defaults.");
            }
        } else if found.has_capacity_queues() && !is_chosen {
            self.edit_imported(|properties| _ = properties.remove(SCHEDULER_KEY));
        }
        if found.has_queues() {
            // What is kept of the present scenario may be the other scheduler's.
            let is_unread = if runs_fair(&self.import.scenario) { is_capacity_key } else { is_fair_key };
            self.edit_imported(|properties| {
                properties.retain(|key, _| !is_unread(key) || found.properties.contains_key(key))
            });
        }
    }

    /// Puts back the changes that were made to the allocation file since the last import.
    pub(super) fn keep_allocation_edits(&mut self) {
        let read = |text: &Option<String>| AllocationFile::read(text.as_deref()?).ok();
        let earlier = self.base.imported.as_ref().filter(|_| self.found.allocations.is_some());
        let files = earlier
            .and_then(|earlier| read(&earlier.fair_scheduler_xml))
            .zip(read(&self.base.fair_scheduler_xml));
        let (Some((before, after)), Some(mut new)) = (files, read(&self.import.scenario.fair_scheduler_xml))
        else {
            return;
        };
        let (mut edits, imported) = (before.edits_to(&after), new.settings());
        edits.retain(|name, value| imported.get(name) != value.as_ref());
        if edits.is_empty() {
            return;
        }
        self.import.overlaps_edits = true;
        let changes = plural(edits.len() as u64, "change");
        let names = some_of(edits.keys().map(|name| &name[ALLOCATIONS_FIELD.len() + 1..]));
        if self.choices.keeps_edits && new.apply(&edits).is_ok() {
            self.import.scenario.fair_scheduler_xml = Some(new.into_text());
            self.say(Severity::Note, format!("The allocation file is the new starting point, with your {changes} since the last import on top: {names}."));
        } else {
            self.say(
                Severity::Warning,
                format!("The allocation file replaces your {changes} since the last import: {names}."),
            );
        }
    }

    /// For a cluster that runs the Fair Scheduler, and whose allocation file is not among the files.
    pub(super) fn assume_allocation_file(&mut self) {
        if self.import.scenario.fair_scheduler_xml.is_some() {
            return;
        }
        let Ok(mut file) = AllocationFile::of(&self.import.scenario) else { return };
        _ = file.add_queue("root.default");
        self.set_allocation_file(Some(file.into_text()));
        self.say(Severity::Warning, "The cluster runs the Fair Scheduler, and the files have no allocation file. One with only the queue default is assumed, so other queues are created as apps name them. Add fair-scheduler.xml.");
    }

    /// Hadoop 3.3 refuses some files that earlier versions take, such as those with Cloudera's usual placement rules.
    pub(super) fn assume_version_of_allocation_file(&mut self) {
        let scenario = &mut self.import.scenario;
        let loads = |scenario: &Scenario| config::load_in(scenario, &scenario.properties).config.is_some();
        if platform::hadoop_version(scenario).is_some() || !runs_fair(scenario) || loads(scenario) {
            return;
        }
        scenario.hadoop_version = Some(OLDER_VERSION.to_owned());
        if loads(scenario) {
            self.say(Severity::Warning, format!("Hadoop 3.4 would refuse this allocation file, and {OLDER_VERSION} takes it, so that version is assumed."));
        } else {
            scenario.hadoop_version = None;
        }
    }

    /// Notes whether the allocation file has lost anything, so that an export erases nothing.
    pub(super) fn remember_allocation_file(&mut self) {
        let scenario = &mut self.import.scenario;
        let Some(left_out) = scenario.imported.as_mut().map(|imported| &mut imported.origins.left_out) else {
            return;
        };
        match self.found.allocations.as_ref().map(|allocations| allocations.hidden) {
            Some(hidden @ 1..) => _ = left_out.insert(FAIR_FILE.to_owned(), hidden),
            None if scenario.fair_scheduler_xml.is_some() => {}
            _ => _ = left_out.remove(FAIR_FILE),
        }
    }

    fn set_allocation_file(&mut self, text: Option<String>) {
        let scenario = &mut self.import.scenario;
        scenario.imported.iter_mut().for_each(|imported| imported.fair_scheduler_xml.clone_from(&text));
        scenario.fair_scheduler_xml = text;
    }
}

/// Lists the queues that the Fair Scheduler would create for these apps, so that their work can be fitted to them.
pub(super) fn list_created_queues(cluster: &mut Scenario, apps: &[App]) {
    let config = config::load_in(cluster, &cluster.properties).config;
    let Some(queues) = config.and_then(|config| FairPreview::new(&config, Resources::NONE)) else { return };
    let Ok(mut file) = AllocationFile::of(cluster) else { return };
    let named =
        apps.iter().filter(|app| !app.queue.is_empty() && (!app.user.is_empty() || app.queue != "default"));
    let paths: BTreeSet<String> = named.filter_map(|app| queues.route(app).ok()).collect();
    let is_under_leaf = |path: &str| {
        let mut above = path.match_indices('.').filter_map(|(dot, _)| queues.find_queue(&path[..dot]));
        above.any(|queue| queues.queue(queue).config.is_leaf())
    };
    let created = paths.iter().filter(|path| queues.find_queue(path).is_none() && !is_under_leaf(path));
    for path in created.take(MOST_ADDED_QUEUES) {
        _ = file.declare(Owner::Queue(path));
    }
    cluster.fair_scheduler_xml = Some(file.into_text());
}
