//! A queue at one second: what it holds, and what holds its apps.

use super::explainer::Explainer;
use super::explanation::Explanation;
use crate::analysis::series::short_path;
use crate::analysis::target::Target;
use crate::analysis::waits::{WAITS, longest};
use crate::cluster::{PartitionId, QueueId};
use crate::config::Resources;
use crate::scenario::Seconds;
use crate::scenario::units::{count, plural};
use crate::sim::Wait;

impl Explainer<'_> {
    pub(super) fn queue(&mut self, index: usize, at_s: Seconds) -> Explanation {
        let (queue, path) = (QueueId(index as u32), &self.run.queues[index].path);
        let snapshot = self.snapshot(at_s);
        let (scheduler, name) = (snapshot.scheduler, short_path(path));
        if scheduler.queue_ids().nth(index).is_none_or(|queue| scheduler.queue(queue).gone) {
            return Explanation::new(format!("{name} does not exist at this moment."));
        }
        let sum = |each: &dyn Fn(_) -> Resources| snapshot.size(scheduler.partitions().map(each).sum());
        let due = match scheduler.fair_shares(queue) {
            Some(shares) => format!(
                "its instantaneous fair share is {}, its steady fair share {}",
                snapshot.share(shares.instantaneous),
                snapshot.share(shares.steady)
            ),
            None => format!("its guarantee is {}", sum(&|partition| scheduler.quota(queue, partition).min)),
        };
        // The Fair Scheduler counts no reservation as held.
        let uncounted = if snapshot.is_fair() {
            scheduler.usage(queue, PartitionId::UNLABELLED).reserved
        } else {
            Resources::NONE
        };
        let usage = format!(
            "{name} holds {}; {due}, and its maximum {}.",
            sum(&|partition| scheduler.usage(queue, partition).used - uncounted),
            sum(&|partition| scheduler.quota(queue, partition).max),
        );
        let (mut why, mut waiting, mut first, mut apps) =
            (scheduler.explainer(), [0; WAITS.len()], [None; WAITS.len()], 0u64);
        for (app, _) in
            scheduler.apps().filter(|(_, app)| scheduler.lineage(app.queue).any(|above| above == queue))
        {
            apps += 1;
            if let Some(reason) = why(app) {
                let wait = Wait::from(&reason) as usize;
                waiting[wait] += 1;
                first[wait].get_or_insert(app);
            }
        }
        drop(why);
        // An app that only stands behind another says less than the one in front.
        let mut causes = waiting;
        (causes[Wait::Ordering as usize], causes[Wait::Heartbeat as usize]) = (0, 0);
        let app = longest(&causes).or(longest(&waiting)).and_then(|wait| first[wait as usize]);
        let Some((app, mut explanation)) = app.and_then(|app| Some((app, self.waiting(app, at_s)?))) else {
            let state = if apps == 0 { "it has no apps" } else { "its apps have all that they ask for" };
            return Explanation::new(format!("Nothing waits in {name}: {state}.")).step(usage);
        };
        let reasons = WAITS.iter().zip(waiting).filter(|(_, apps)| *apps > 0);
        let reasons: Vec<_> = reasons.map(|(wait, apps)| format!("{} ({})", wait.1, count(apps))).collect();
        explanation.target = Some(Target {
            queue: Some(path.clone()),
            ..Target::for_app(&self.run.apps[app.index()].name, at_s)
        });
        explanation.step(usage).step(format!(
            "It has {}. Apps that wait, by reason: {}.",
            plural(apps, "app"),
            reasons.join(", ")
        ))
    }
}
