//! What a simulation tells those who watch it.

use super::Simulation;
use crate::cluster::ContainerEvent;
use crate::scenario::Seconds;
use crate::sim::Event;

/// One second and the quiet ones after it.
pub struct Span<'a> {
    pub first_s: Seconds,
    pub last_s: Seconds,
    /// What happened in the first second.
    pub events: &'a [Event],
    pub containers: &'a [ContainerEvent],
    /// As it stands at the end of each of these seconds.
    pub simulation: &'a Simulation,
}

pub trait Observer {
    /// Sees every second once, in order.
    fn observe(&mut self, span: &Span);
}

impl Observer for () {
    fn observe(&mut self, _: &Span) {}
}

impl<A: Observer> Observer for Option<A> {
    fn observe(&mut self, span: &Span) {
        self.iter_mut().for_each(|observer| observer.observe(span));
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn observe(&mut self, span: &Span) {
        self.0.observe(span);
        self.1.observe(span);
    }
}
