//! What several files hold together, with nothing private left in it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::member::Member;
use super::names::Names;
use super::part::{Allocations, Knowledge, Part, PartitionSize, QueueStatus, Source};
use super::remark::{Remark, some_of, together};
use super::settings::merge::Merged;
use super::{cloud, detect, history, recurring, timeline};
use crate::config::fair::{ALLOCATIONS_FIELD, is_fair, line_of};
use crate::config::{PREFIX, queue_key};
use crate::editing::{Outline, allocations};
use crate::formats::diagnostics::Diagnosis;
use crate::formats::privacy;
use crate::scenario::link::Link;
use crate::scenario::units::{count, plural};
use crate::scenario::{
    App, Calendar, Goal, NodeGroup, Origins, Place, Problem, Properties, Scenario, Severity, limits,
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Found {
    /// For each file, its name after that of any archive that held it, and its format with what it holds; empty if it cannot be read.
    pub files: Vec<(String, String)>,
    pub remarks: Vec<Remark>,
    /// Why each file that is left out cannot be read. If no file can, these are errors among the remarks.
    pub passed_over: Vec<Remark>,
    /// A scenario file or a link that was among the inputs. The others are laid over it.
    pub link: Option<Link>,
    pub properties: Properties,
    /// The Fair Scheduler's queues.
    pub allocations: Option<Allocations>,
    /// For each key, its index in `files` and its line, or 0.
    pub sources: BTreeMap<String, (usize, usize)>,
    pub origins: Origins,
    /// Whether the queues come from a scheduler reply, which does not show all their settings.
    pub partial: bool,
    /// Whether the files seem to hold all of `yarn-site.xml`, so that an absent key has its default.
    pub has_site: bool,
    /// Whether the settings are EMR's or Dataproc's, which lay them over defaults of their own.
    pub is_overlay: bool,
    /// The limit that binds each queue of a scheduler reply.
    pub binding: Vec<Problem>,
    /// A size of 0 is left to the settings.
    pub pools: Vec<NodeGroup>,
    /// Whether the pools are only the nodes that one app's log happens to show.
    pub nodes_are_hints: bool,
    /// The totals of a scheduler reply, unless another file describes the nodes.
    pub partition_sizes: Vec<PartitionSize>,
    /// Whether a running cluster reported the nodes or their totals.
    pub has_live_nodes: bool,
    /// For each node label, whether it is shared, and so not exclusive.
    pub labels: BTreeMap<String, bool>,
    pub queue_statuses: Vec<QueueStatus>,
    /// The mean size of the ApplicationMasters that were running, by the path of their queue.
    pub am_memory_mb: BTreeMap<String, u32>,
    /// In order of submission. An empty user or queue is left to be chosen.
    pub apps: Vec<App>,
    /// The deadlines of the jobs.
    pub goals: Vec<Goal>,
    /// When second 0 is, if the apps have dates.
    pub calendar: Option<Calendar>,
    pub hadoop_version: Option<String>,
    pub platform: Option<String>,
    pub spark_defaults: Properties,
    pub mapred_site: Properties,
    /// By app: the words of its `spark-submit` line that are not among its settings. They may hold secrets, and so
    /// never leave the program that read them.
    #[serde(skip)]
    pub other_words: BTreeMap<String, Vec<String>>,
    /// The names of the values that templates need and the files do not give.
    pub questions: Vec<String>,
    /// The answer to each file that is an app's diagnostics, by its name. Such a file is passed over too.
    pub diagnoses: Vec<(String, Diagnosis)>,
}

/// The part of each member.
fn parts_of(members: &mut [Member]) -> Vec<(&str, Result<Part, Problem>)> {
    let taken = |member: &mut Member| match member {
        Member::Held(_) => None,
        Member::Read(_, part) => {
            Some(part.as_deref_mut().map(std::mem::take).map_err(|problem| problem.clone()))
        }
    };
    let read: Vec<_> = members.iter_mut().map(taken).collect();
    let members = members.iter().map(|member| match member {
        Member::Held(input) => (input.name.as_str(), Some(input.bytes.as_slice())),
        Member::Read(name, _) => (name.as_str(), None),
    });
    let held: Vec<_> = members.clone().filter_map(|(name, bytes)| Some((name, bytes?))).collect();
    let (mut of_cloud, mut has_link) = (cloud::read(&held).into_iter().enumerate(), false);
    let mut parse_next = || {
        let (index, of_cloud) = of_cloud.next().unwrap_or_default();
        let is_repeat = held[..index].iter().any(|(_, earlier)| *earlier == held[index].1);
        parse(held[index].1, of_cloud, is_repeat, has_link).inspect(|part| has_link |= part.link.is_some())
    };
    members.zip(read).map(|((name, _), part)| (name, part.unwrap_or_else(&mut parse_next))).collect()
}

/// What a file adds to the earlier ones. One of a cloud's cluster has been read already.
fn parse(bytes: &[u8], of_cloud: Option<Part>, is_repeat: bool, follows_link: bool) -> Result<Part, Problem> {
    let part = of_cloud.map_or_else(|| detect::read(bytes), Ok)?;
    if let Some(problem) = part.problems.iter().find(|problem| problem.stops_run() && part.format.is_empty())
    {
        Err(problem.clone())
    } else if is_repeat && (part.entries.is_empty() || !part.pools.is_empty()) {
        Ok(Part { format: "the same as an earlier file", ..Part::default() })
    } else if part.link.is_some() && follows_link {
        Err(Problem::error(Place::Whole, "it is a second scenario; give one at a time"))
    } else {
        Ok(part)
    }
}

fn outline_of(file: &Allocations) -> Outline {
    allocations::outline(&Scenario { fair_scheduler_xml: Some(file.text.clone()), ..Scenario::default() })
}

fn describe(part: &Part) -> String {
    let nodes: u64 = part.pools.iter().map(|pool| u64::from(pool.count)).sum();
    let fair_queues = part.allocations.as_ref().map_or(0, |file| outline_of(file).queues.len() - 1);
    let counts = [
        ((part.entries.len() + part.inferred.len()) as u64, "setting"),
        ((part.queue_statuses.len() + fair_queues) as u64, "queue"),
        (nodes, "node"),
        (part.labels.len() as u64, "label"),
        (part.apps.len() as u64, "app"),
    ];
    // A log of history is named by its format alone, so that many can be counted.
    let counts = counts
        .into_iter()
        .filter(|(count, _)| *count > 0 && !part.is_history)
        .map(|(count, noun)| plural(count, noun));
    std::iter::once(part.format.to_owned()).chain(counts).collect::<Vec<_>>().join(", ")
}

impl Found {
    pub(super) fn of(mut members: Vec<Member>) -> Self {
        let (mut found, mut parts) = (Self::default(), Vec::new());
        for (name, part) in parts_of(&mut members) {
            found.files.push((name.to_owned(), String::new()));
            if let Some(diagnosis) = part.as_ref().ok().and_then(|part| part.diagnosis.clone()) {
                let (sentence, steps) = (&diagnosis.sentence, diagnosis.steps.join(" "));
                let answer =
                    format!("These are an app's diagnostics, which hold no settings. {sentence} {steps}");
                found.passed_over.push(Remark::new(name, Problem::error(Place::Whole, answer)));
                found.diagnoses.push((name.to_owned(), diagnosis));
            }
            // A file that is passed over keeps its place, but no include can name it.
            parts.push(part.map(|part| (name, part)).unwrap_or_else(|problem| {
                found.passed_over.push(Remark::new(name, problem));
                Default::default()
            }));
        }
        let failure = found.combine(parts).err();
        if failure.is_some() || found.is_empty() && found.is_readable() {
            let cause = "there is nothing to import: no app, no node and no setting of YARN's scheduler";
            let nothing = || found.locate(Problem::error(Place::Whole, cause));
            let failure = failure.or_else(|| found.passed_over.is_empty().then(nothing));
            found.remarks.append(&mut found.passed_over);
            found.remarks.extend(failure);
        }
        found
    }

    /// What a file, a folder or an archive of this name holds.
    pub fn describe(&self, name: &str) -> String {
        let is_within =
            |path: &str| path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let within = self.files.iter().filter(|(path, _)| is_within(path));
        let within: Vec<&str> =
            within.map(|(_, what)| if what.is_empty() { "cannot be read" } else { what }).collect();
        if let [only] = within[..] {
            return only.to_owned();
        }
        let mut formats = BTreeMap::<&str, u64>::new();
        within
            .iter()
            .for_each(|what| *formats.entry(what.split(", ").next().unwrap_or(what)).or_default() += 1);
        let mut formats = Vec::from_iter(formats);
        formats.sort_by_key(|(_, files)| std::cmp::Reverse(*files));
        let formats: Vec<_> =
            formats.iter().map(|(format, files)| format!("{format} ({})", count(*files))).collect();
        if formats.is_empty() {
            "nothing to read".to_owned()
        } else {
            some_of(formats.iter().map(String::as_str))
        }
    }

    /// Whether a remark says no more than one of [`Self::diagnoses`].
    pub fn is_diagnosis(&self, remark: &Remark) -> bool {
        self.diagnoses.iter().any(|(name, diagnosis)| {
            *name == remark.file && remark.problem.message.contains(&diagnosis.sentence)
        })
    }

    pub fn is_readable(&self) -> bool {
        self.remarks.iter().all(|remark| remark.problem.severity != Severity::Error)
    }

    fn is_empty(&self) -> bool {
        let has_settings = !self.properties.is_empty()
            || self.allocations.is_some()
            || !self.queue_statuses.is_empty()
            || self.is_overlay
            || !self.mapred_site.is_empty();
        let has_cluster = self.has_nodes() || !self.labels.is_empty() || self.hadoop_version.is_some();
        !has_settings
            && self.untimed_apps().is_empty()
            && !has_cluster
            && self.apps.is_empty()
            && self.link.is_none()
    }

    /// Whether there is nothing but a scenario or a link.
    pub fn is_only_link(&self) -> bool {
        self.link.is_some() && self.files.len() == 1
    }

    pub fn has_nodes(&self) -> bool {
        !self.pools.is_empty() || !self.partition_sizes.is_empty()
    }

    /// Whether the files list the queues of either scheduler.
    pub fn has_queues(&self) -> bool {
        self.has_capacity_queues() || self.allocations.is_some()
    }

    pub fn has_capacity_queues(&self) -> bool {
        self.properties.contains_key(&queue_key("root", "queues"))
    }

    /// The queues that the files list.
    pub fn outline(&self) -> Outline {
        let is_read = !self.has_capacity_queues() || is_fair(&self.properties);
        self.allocations
            .as_ref()
            .filter(|_| is_read)
            .map_or_else(|| Outline::new(&self.properties), outline_of)
    }

    /// Places a problem of a property in the file that set it.
    pub(super) fn locate(&self, problem: Problem) -> Remark {
        let source = match &problem.place {
            Place::Property(key) => self.sources.get(key),
            Place::Field(field) if field == ALLOCATIONS_FIELD => self.sources.get(field),
            _ => None,
        };
        let file = match source {
            Some((file, 0)) => self.files[*file].0.clone(),
            Some((file, line)) => format!("{}: line {line}", self.files[*file].0),
            None if self.files.len() == 1 => self.files[0].0.clone(),
            None => String::new(),
        };
        let is_own_text =
            self.allocations.as_ref().is_some_and(|allocations| allocations.source == Source::File);
        let is_in_file =
            is_own_text && matches!(&problem.place, Place::Field(field) if field == ALLOCATIONS_FIELD);
        match line_of(&problem).filter(|_| is_in_file) {
            Some((line, cause)) => {
                let message = cause.to_owned();
                Remark { file, problem: Problem { place: Place::Line(line), message, ..problem } }
            }
            None => Remark { file, problem },
        }
    }

    fn combine(&mut self, mut parts: Vec<(&str, Part)>) -> Result<(), Remark> {
        let mut merged = self.merge_settings(&mut parts)?;
        for ((name, part), (_, description)) in parts.iter_mut().zip(&mut self.files) {
            *description = describe(part);
            self.remarks.extend(part.problems.drain(..).map(|problem| Remark::new(name, problem)));
        }
        self.remarks = together(std::mem::take(&mut self.remarks));
        self.nodes_are_hints = history::choose_hints(&mut parts);
        self.sources = std::mem::take(&mut merged.sources);
        self.take_settings(&mut merged, &mut parts).map_err(|problem| self.locate(problem))?;
        self.take_pools(&mut merged, &mut parts).map_err(|problem| self.locate(problem))?;
        self.take_apps(&mut parts).map_err(|problem| self.locate(problem))?;
        self.sources.retain(|key, _| self.properties.contains_key(key) || key == ALLOCATIONS_FIELD);
        for remark in merged.remarks {
            self.remarks.push(if remark.file.is_empty() { self.locate(remark.problem) } else { remark });
        }
        if merged.dropped > 0 {
            let keys = plural(merged.dropped as u64, "other key");
            let message = format!(
                "Dropped {keys}: they do not concern the scheduler, and may hold passwords or host names."
            );
            self.remarks.push(Remark::general(Severity::Note, message));
        }
        for (_, mut part) in parts {
            self.link = self.link.take().or(part.link);
            self.hadoop_version = self.hadoop_version.take().or(part.hadoop_version);
            self.binding.extend(part.binding);
            self.labels.append(&mut part.labels);
            self.am_memory_mb.append(&mut part.am_memory_mb);
            self.queue_statuses.append(&mut part.queue_statuses);
        }
        Ok(())
    }

    /// Lays the files' settings over each other, passing over each file whose includes cannot be read.
    fn merge_settings(&mut self, parts: &mut [(&str, Part)]) -> Result<Merged, Remark> {
        loop {
            let remark = match Merged::new(parts) {
                Ok(merged) => return Ok(merged),
                Err(remark) => remark,
            };
            let file = parts.iter_mut().find(|(name, part)| *name == remark.file && !part.entries.is_empty());
            *file.ok_or_else(|| remark.clone())? = Default::default();
            self.passed_over.push(remark);
        }
    }

    fn take_settings(&mut self, merged: &mut Merged, parts: &mut [(&str, Part)]) -> Result<(), Problem> {
        self.has_site = ["yarn.nodemanager.", "yarn.resourcemanager.", "yarn.scheduler.m"]
            .iter()
            .any(|prefix| merged.has_prefix(prefix));
        self.is_overlay = parts
            .iter()
            .any(|(_, part)| ["EMR", "Dataproc"].iter().any(|cloud| part.format.starts_with(cloud)));
        self.properties = merged.cluster()?;
        self.origins = merged.origins(&self.properties, parts, self.is_overlay);
        self.take_platform(parts);
        let reply = parts
            .iter_mut()
            .map(|(_, part)| std::mem::take(&mut part.inferred))
            .rfind(|keys| !keys.is_empty());
        self.take_allocations(parts);
        self.partial = match &self.allocations {
            Some(allocations) => allocations.source == Source::Reply,
            None => reply.is_some() && !self.has_queues(),
        };
        let reply = reply.unwrap_or_default();
        self.compare_with_reply(&reply);
        for (key, value) in reply {
            if self.partial || !key.starts_with(PREFIX) {
                self.properties.entry(key).or_insert(value);
            }
        }
        limits::check_queues(&self.properties)
    }

    /// Takes the allocation file that knows most, and of several such the last.
    fn take_allocations(&mut self, parts: &mut [(&str, Part)]) {
        let sources = parts
            .iter()
            .enumerate()
            .filter_map(|(index, (_, part))| Some((part.allocations.as_ref()?.source, index)));
        let Some((_, best)) = sources.max() else { return };
        self.allocations = parts[best].1.allocations.take();
        self.sources.insert(ALLOCATIONS_FIELD.to_owned(), (best, 0));
        for (name, _) in parts.iter().filter(|(_, part)| part.allocations.is_some()) {
            let message =
                format!("Its queues are not used, since {} has the Fair Scheduler's.", parts[best].0);
            self.remarks.push(Remark::new(name, Problem::new(Severity::Note, Place::Whole, message)));
        }
    }

    /// A cluster may not run what its file says: the file may be old, or the queues may be in a mutable store.
    fn compare_with_reply(&mut self, reply: &Properties) {
        let percent = |text: &String| text.trim().parse::<f64>().ok().filter(|percent| *percent >= 0.0);
        let differs = |(key, shown): &(&String, &String)| {
            let both = percent(shown).zip(self.properties.get(*key).and_then(percent));
            key.ends_with("capacity") && both.is_some_and(|(shown, set)| (shown - set).abs() > 0.05)
        };
        let keys: Vec<_> =
            reply.iter().filter(differs).map(|(key, _)| key.trim_start_matches(PREFIX)).collect();
        if !keys.is_empty() {
            let message = format!(
                "The scheduler reply disagrees with the configuration, and the configuration is used: {}.",
                some_of(keys)
            );
            self.remarks.push(Remark::general(Severity::Warning, message));
        }
    }

    fn take_platform(&mut self, parts: &mut [(&str, Part)]) {
        // The longest name is one with a release.
        self.platform = parts.iter().filter_map(|(_, part)| part.platform.clone()).max_by_key(String::len);
        for (index, (_, part)) in parts.iter_mut().enumerate() {
            if part.has_defaults {
                let own = self
                    .sources
                    .iter()
                    .filter(|(key, source)| source.0 == index && self.properties.contains_key(*key));
                let keys =
                    own.map(|(key, _)| key).chain(part.spark_defaults.keys()).chain(part.mapred_site.keys());
                self.origins.assumed.extend(keys.cloned());
            }
            self.questions.append(&mut part.questions);
            self.spark_defaults.append(&mut part.spark_defaults);
            self.mapred_site.append(&mut part.mapred_site);
        }
    }

    fn take_pools(&mut self, merged: &mut Merged, parts: &mut [(&str, Part)]) -> Result<(), Problem> {
        let best =
            parts.iter().filter(|(_, part)| !part.pools.is_empty()).map(|(_, part)| part.knows_nodes).max();
        let mut names = Names::default();
        for (name, part) in parts.iter_mut() {
            let is_live = part.format.starts_with("ResourceManager") || part.format.ends_with("yarn command");
            self.has_live_nodes |= is_live && !(part.pools.is_empty() && part.partition_sizes.is_empty());
            if best <= Some(Knowledge::Hint) && !part.partition_sizes.is_empty() {
                self.partition_sizes = std::mem::take(&mut part.partition_sizes);
            }
            // Templates may each describe some of the nodes, but a list has them all.
            let is_listed = part.knows_nodes != Knowledge::Plan && !self.pools.is_empty();
            if !part.pools.is_empty() && (Some(part.knows_nodes) != best || is_listed) {
                let message = "Its nodes are not used, since another file describes the cluster's nodes.";
                self.remarks.push(Remark::new(name, Problem::new(Severity::Note, Place::Whole, message)));
                continue;
            }
            for mut pool in part.pools.drain(..) {
                if pool.properties.keys().any(|key| key.starts_with("yarn.scheduler.")) {
                    let message = format!(
                        "Pool {} has yarn.scheduler settings of its own. They do nothing there: only the ResourceManager reads them.",
                        pool.name
                    );
                    self.remarks.push(Remark::general(Severity::Warning, message));
                }
                pool.properties =
                    merged.keep(&pool.properties, |key| key.starts_with("yarn.nodemanager."))?;
                names.make_unique(&mut pool.name, "-");
                self.pools.push(pool);
            }
        }
        Ok(())
    }

    fn take_apps(&mut self, parts: &mut [(&str, Part)]) -> Result<(), Problem> {
        let files = parts.iter_mut().map(|(_, part)| std::mem::take(&mut part.apps)).collect();
        let mut notes = Vec::new();
        let timeline::Timeline { apps, calendar, other_words } = timeline::merge(files, &mut notes)?;
        (self.apps, self.calendar) = (apps, calendar);
        self.goals = parts.iter_mut().flat_map(|(_, part)| std::mem::take(&mut part.goals)).collect();
        if let (jobs @ 1.., runs) = recurring::group(&mut self.apps) {
            let (runs, jobs) = (plural(runs, "app"), plural(jobs, "recurring job"));
            let message =
                format!("By their names and users, {runs} are runs of {jobs}. Each is replayed as it ran.");
            self.remarks.push(Remark::general(Severity::Note, message));
        }
        self.remarks.extend(notes.into_iter().map(|note| Remark::new("", note)));
        let hidden = self.apps.iter().filter(|app| app.name.contains(privacy::HIDDEN)).count() as u64;
        if hidden > 0 {
            let message = format!(
                "In the name of {}, what looks like a host, a URL, a path, SQL or a secret has become {}.",
                plural(hidden, "app"),
                privacy::HIDDEN
            );
            self.remarks.push(Remark::general(Severity::Note, message));
        }
        let mut names = Names::default();
        self.apps.iter_mut().for_each(|app| names.make_unique(&mut app.name, " #"));
        self.other_words =
            other_words.into_iter().map(|(place, words)| (self.apps[place].name.clone(), words)).collect();
        Ok(())
    }
}
