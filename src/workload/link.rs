//! An ApplicationMaster's line to the scheduler, for one heartbeat.

use crate::config::Resources;
use crate::scenario::Seconds;
use crate::scheduler::{
    AppId, Container, ContainerEvent, ContainerId, Exit, InvalidRequest, Request, Scheduler,
};

pub struct Link<'a> {
    scheduler: &'a mut Scheduler,
    app: AppId,
}

impl<'a> Link<'a> {
    pub fn new(scheduler: &'a mut Scheduler, app: AppId) -> Self {
        Self { scheduler, app }
    }

    pub fn now_s(&self) -> Seconds {
        self.scheduler.now_s()
    }

    /// Hands each of its containers that has ended since the last heartbeat to `learn`, oldest first.
    #[inline]
    pub fn take_ended(&mut self, learn: impl FnMut(ContainerEvent)) {
        self.scheduler.apps[self.app].ended.drain(..).for_each(learn);
    }

    /// Hands each container that has been granted since the last heartbeat to `take`, oldest first,
    /// which must start or release it.
    #[inline]
    pub fn take_granted(&mut self, mut take: impl FnMut(&mut Self, ContainerId)) {
        let mut granted = std::mem::take(&mut self.scheduler.apps[self.app].granted);
        granted.drain(..).for_each(|container| take(self, container));
        self.scheduler.apps[self.app].granted = granted;
    }

    pub fn container(&self, container: ContainerId) -> &Container {
        self.scheduler.container(container)
    }

    /// Starts a granted container, for `duration_s` or until it is released. Its end will carry `tag`.
    #[inline]
    pub fn start(&mut self, container: ContainerId, tag: u32, duration_s: Option<Seconds>) {
        self.scheduler.start(container, tag);
        if let Some(duration_s) = duration_s {
            self.scheduler.end_at(container, self.now_s().saturating_add(duration_s), Exit::SUCCESS);
        }
    }

    /// Gives a container back. If it had started, its end is reported at the next heartbeat.
    pub fn release(&mut self, container: ContainerId) {
        self.scheduler.kill(container, Exit::RELEASED);
    }

    /// Sets the number of containers wanted at a priority. Lower priorities are served first.
    pub fn ask(&mut self, priority: i32, request: &Request, count: u32) -> Result<(), InvalidRequest> {
        self.scheduler.ask(self.app, priority, request, count)
    }

    /// Says that it will not ask at this priority again.
    pub fn forget(&mut self, priority: i32) {
        self.scheduler.forget_ask(self.app, priority);
    }

    pub fn headroom(&self) -> Resources {
        self.scheduler.headroom(self.app)
    }
}
