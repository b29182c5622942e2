//! The reply of `scheduler` from a cluster that runs the Fair Scheduler. It shows each queue's minimum, maximum,
//! policy and limit on apps. Weights follow from the steady fair shares.

use super::Amount;
use crate::config::fair::{FAIR_SCHEDULER, SCHEDULER_KEY};
use crate::editing::allocations::{Owner, Writer, setting_name};
use crate::formats::import::allocations;
use crate::formats::import::part::{Part, PartitionSize, Source};
use crate::formats::syntax::json::Object;
use crate::scenario::units::{memory, plural};
use crate::scenario::{Place, Problem, Severity, limits};

/// The largest number by which shares are multiplied in search of whole weights.
const MOST_MULTIPLE: u32 = 20;

pub fn read(info: &Object, part: &mut Part) -> Result<(), Problem> {
    let root = info.object("rootQueue");
    if root.fields.is_empty() {
        return Err(info
            .value
            .fault("the Fair Scheduler's reply has no rootQueue under scheduler.schedulerInfo"));
    }
    let cluster = Amount::of(&root, "clusterResources")?.unwrap_or_default();
    if cluster.memory_mb >= 1.0 {
        let (memory_mb, vcores) = (cluster.memory_mb as u64, cluster.vcores as u64);
        part.partition_sizes.push(PartitionSize { label: String::new(), memory_mb, vcores });
    }
    part.inferred.insert(SCHEDULER_KEY.to_owned(), FAIR_SCHEDULER.to_owned());
    let mut reader = ReplyReader { file: Writer::default(), cluster, part, queues: 0 };
    reader.queue(&root, "root", 1.0)?;
    allocations::take(&reader.file.finish(), Source::Reply, part)
}

struct ReplyReader<'a> {
    file: Writer,
    cluster: Amount,
    part: &'a mut Part,
    queues: usize,
}

/// Hadoop has `childQueues: {queue: [...]}` from 2.8, and `childQueues: [...]` before.
fn children<'a>(queue: &Object<'a>) -> Vec<Object<'a>> {
    let unwrapped = |entry: Object<'a>| {
        if entry.has("queueName") { vec![entry] } else { entry.objects("queue").collect() }
    };
    queue.objects("childQueues").flat_map(unwrapped).collect()
}

fn written(amount: Amount) -> String {
    format!("{} mb, {} vcores", amount.memory_mb, amount.vcores)
}

impl ReplyReader<'_> {
    fn queue(&mut self, queue: &Object, path: &str, weight: f64) -> Result<(), Problem> {
        self.queues += 1;
        if self.queues > limits::QUEUES + 1 || path.matches('.').count() > limits::QUEUE_DEPTH {
            return Err(queue.value.fault("the queues are past the limit of 5,000, or of 32 levels"));
        }
        let children = children(queue);
        let is_leaf = queue.is("type", "fairSchedulerLeafQueueInfo") || queue.has("numActiveApps");
        let kind = (!is_leaf && children.is_empty()).then(|| "parent".to_owned());
        self.file.start("queue", &[("name", path.rsplit('.').next().map(str::to_owned)), ("type", kind)]);
        let [minimum, maximum] = self.bounds(queue)?;
        let apps = queue.number("maxApps")?.filter(|&apps| apps < f64::from(i32::MAX));
        let settings = [
            ("weight", (weight != 1.0).then(|| weight.to_string())),
            ("minResources", minimum.map(written)),
            ("maxResources", maximum.map(written)),
            ("maxRunningApps", apps.map(|apps| apps.to_string())),
            ("schedulingPolicy", queue.text("schedulingPolicy").map(|policy| policy.to_lowercase())),
            ("allowPreemptionFrom", queue.is("preemptable", "false").then(|| "false".to_owned())),
        ];
        for (tag, value) in settings {
            value.into_iter().for_each(|value| self.file.setting(tag, &value));
        }
        self.observe(queue, path, maximum, apps)?;
        for (child, weight) in children.iter().zip(self.weights(&children)?) {
            let name = child.text("queueName").ok_or_else(|| child.fault("queueName", "is missing"))?;
            self.queue(child, &format!("{path}.{}", name.rsplit('.').next().unwrap_or_default()), weight)?;
        }
        self.file.end();
        Ok(())
    }

    /// Its minimum and maximum, if it has any. The reply cuts a maximum down to the cluster's size.
    fn bounds(&self, queue: &Object) -> Result<[Option<Amount>; 2], Problem> {
        let minimum = Amount::of(queue, "minResources")?.filter(|least| least.memory_mb + least.vcores > 0.0);
        let unless_all = |own: f64, all: f64| if own < all { own } else { f64::from(i32::MAX) };
        let maximum = Amount::of(queue, "maxResources")?
            .filter(|most| most.memory_mb < self.cluster.memory_mb || most.vcores < self.cluster.vcores)
            .map(|most| Amount {
                memory_mb: unless_all(most.memory_mb, self.cluster.memory_mb),
                vcores: unless_all(most.vcores, self.cluster.vcores),
            });
        Ok([minimum, maximum])
    }

    /// Weights that give siblings their steady fair shares. Of one that is held at its minimum or its maximum, the
    /// share tells only a bound, so it gets 1 or that bound.
    fn weights(&self, siblings: &[Object]) -> Result<Vec<f64>, Problem> {
        let mut shares = Vec::new();
        for queue in siblings {
            let steady_mb = Amount::of(queue, "steadyFairResources")?.unwrap_or_default().memory_mb;
            let [minimum, maximum] = self.bounds(queue)?;
            let is_at_minimum =
                minimum.is_some_and(|least| least.memory_mb > 0.0 && steady_mb <= least.memory_mb);
            shares.push((steady_mb, is_at_minimum, maximum.is_some_and(|most| steady_mb >= most.memory_mb)));
        }
        let free = shares.iter().filter(|share| share.0 > 0.0 && !share.1 && !share.2).map(|share| share.0);
        let Some(least_mb) = free.clone().reduce(f64::min) else { return Ok(vec![1.0; siblings.len()]) };
        // Hadoop cuts each share down to whole megabytes.
        let is_whole = |unit_mb: &f64| {
            free.clone().all(|mb| (mb - (mb / unit_mb).round() * unit_mb).abs() <= 1.0 + mb / least_mb)
        };
        let unit_mb = (1..=MOST_MULTIPLE).map(|multiple| least_mb / f64::from(multiple)).find(is_whole);
        let weight = |&(steady_mb, is_at_minimum, is_at_maximum): &(f64, bool, bool)| {
            let exact = steady_mb / unit_mb.unwrap_or(least_mb);
            match unit_mb {
                _ if is_at_minimum => ((exact * 1e3).floor() / 1e3).min(1.0),
                _ if is_at_maximum => exact.ceil().max(1.0),
                Some(_) => exact.round(),
                None => (exact * 1e3).round() / 1e3,
            }
        };
        Ok(shares.iter().map(weight).collect())
    }

    /// Takes the size of a leaf's ApplicationMasters, and says which of a queue's limits holds it now.
    fn observe(
        &mut self,
        queue: &Object,
        path: &str,
        maximum: Option<Amount>,
        apps: Option<f64>,
    ) -> Result<(), Problem> {
        let amount = |name| Ok::<_, Problem>(Amount::of(queue, name)?.unwrap_or_default());
        let (used, demand, ams) =
            (amount("usedResources")?, amount("demandResources")?, amount("amUsedResources")?);
        let [active, pending] =
            [queue.number("numActiveApps")?, queue.number("numPendingApps")?].map(Option::unwrap_or_default);
        if active >= 1.0 && ams.memory_mb >= active {
            self.part.am_memory_mb.insert(path.to_owned(), (ams.memory_mb / active).round() as u32);
        }
        let wants_more = demand.memory_mb > used.memory_mb || queue.number("pendingContainers")? > Some(0.0);
        let is_full = |most: &Amount| used.memory_mb >= most.memory_mb || used.vcores >= most.vcores;
        let (tag, message) = if apps.is_some_and(|apps| active >= apps) && pending > 0.0 {
            let (active, pending) = (plural(active as u64, "running app"), pending as u64);
            (
                "maxRunningApps",
                format!(
                    "{path} has {active}, which is all that maxRunningApps allows, and {pending} waiting."
                ),
            )
        } else if maximum.filter(is_full).is_some() && wants_more {
            let held =
                format!("{} and {}", memory(used.memory_mb as i64), plural(used.vcores as u64, "vcore"));
            (
                "maxResources",
                format!("{path} holds {held}, which is all that maxResources allows, and asks for more."),
            )
        } else {
            return Ok(());
        };
        let place = Place::Field(setting_name(Owner::Queue(path), tag));
        self.part.binding.push(Problem::new(Severity::Note, place, message));
        Ok(())
    }
}
