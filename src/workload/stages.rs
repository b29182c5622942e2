//! The plain ApplicationMaster, which asks for one stage's containers at a time.

use super::numbering::Numbering;
use super::{Link, Turn};
use crate::nodes::chance::Stream;
use crate::scenario::Stage;
use crate::scheduler::{Exit, Request};

#[derive(Clone, Debug, Default)]
pub struct Stages {
    /// The place of the stage under way, and its tasks in each state.
    current: usize,
    done: u32,
    running: u32,
    asked: u32,
    stream: Stream,
    /// Only for a stage that has `uses` or `duration_spread`.
    numbering: Option<Box<Numbering>>,
}

impl Stages {
    pub fn new(stream: Stream) -> Self {
        Self { stream, ..Self::default() }
    }

    /// A new attempt keeps the tasks that the old one had seen done.
    pub fn start_attempt(&mut self) {
        (self.running, self.asked) = (0, 0);
        self.numbering.iter_mut().for_each(|numbering| numbering.lose_all());
    }

    pub fn heartbeat(&mut self, stages: &[Stage], link: &mut Link) -> Turn {
        link.take_ended(|end| {
            self.running -= 1;
            self.numbering.iter_mut().for_each(|numbering| numbering.ended(&end));
            self.done += u32::from(end.exit == Exit::SUCCESS);
        });
        link.take_granted(|link, container| {
            self.asked -= 1;
            self.running += 1;
            let stage = &stages[self.current];
            if stage.uses.is_none() && stage.duration_spread.is_none() {
                return link.start(container, stage.duration_s);
            }
            let numbering = || Box::new(Numbering::new(stage, self.current as u32, self.stream));
            self.numbering.get_or_insert_with(numbering).start(stage, link, container);
        });
        while stages.get(self.current).is_some_and(|stage| stage.count == self.done) {
            link.forget(self.priority());
            self.current += 1;
            (self.done, self.numbering) = (0, None);
        }
        let Some(stage) = stages.get(self.current) else { return Turn::Completes };
        let wanted = (stage.count - self.done).min(stage.parallelism.unwrap_or(u32::MAX)) - self.running;
        if std::mem::replace(&mut self.asked, wanted) == wanted {
            return Turn::Waits(None);
        }
        link.ask(self.priority(), &request(stage), wanted).map_or_else(Turn::Refused, |()| Turn::Waits(None))
    }

    fn priority(&self) -> i32 {
        self.current as i32 + 1
    }
}

fn request(stage: &Stage) -> Request<'_> {
    Request {
        memory_mb: stage.memory_mb,
        vcores: stage.vcores,
        resources: &stage.resources,
        label: stage.label.as_deref(),
        locality: stage.locality.as_deref(),
    }
}
