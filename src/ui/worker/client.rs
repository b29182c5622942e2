//! The page's side of the bridge.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use gloo::worker::{Spawnable, WorkerBridge};

use super::host::Host;
use super::job::{from_json, to_json};
use super::{Job, Reply, Request};

/// Takes an answer in JSON, and whether it is the last.
type Listener = Rc<dyn Fn(Option<&str>, bool)>;

/// A worker of one's own. It ends when this is dropped.
pub struct Client(Rc<Line>);

struct Line {
    bridge: WorkerBridge<Host>,
    /// The requests that are not yet done.
    open: RefCell<Vec<(u32, Listener)>>,
    last_id: Cell<u32>,
}

/// A request. Dropping it cancels the request, whose listener is then called no more.
#[must_use]
pub struct Ticket {
    line: Weak<Line>,
    id: u32,
}

impl Client {
    /// Starts a worker. If it panics or runs out of memory, `on_crash` gets a sentence, and it answers no more.
    pub fn spawn(on_crash: impl Fn(String) + 'static) -> Self {
        Self::spawn_boxed(Box::new(on_crash))
    }

    fn spawn_boxed(on_crash: Box<dyn Fn(String)>) -> Self {
        Self(Rc::new_cyclic(|line: &Weak<Line>| {
            let line = line.clone();
            let on_reply = move |reply| match (line.upgrade(), reply) {
                (None, _) => {}
                (Some(line), Reply::Answer(id, json, is_last)) => line.deliver(id, json.as_deref(), is_last),
                (Some(line), Reply::Crashed(cause)) => {
                    drop(line.open.take());
                    on_crash(cause);
                }
            };
            let bridge = Host::spawner().callback(on_reply).with_loader(true).spawn(&crate::ui::worker_url());
            Line { bridge, open: RefCell::default(), last_id: Cell::new(0) }
        }))
    }

    /// Sends a query or a job. `listener` gets each answer, and whether it is the last.
    pub fn begin<J: Job>(&self, job: &J, listener: impl Fn(Option<J::Answer>, bool) + 'static) -> Ticket {
        let listener = move |json: Option<&str>, is_last| listener(json.map(from_json), is_last);
        self.begin_json(J::NAME, to_json(job), Rc::new(listener))
    }

    pub(super) fn begin_json(&self, name: &str, json: String, listener: Listener) -> Ticket {
        let id = self.0.last_id.get() + 1;
        self.0.last_id.set(id);
        self.0.open.borrow_mut().push((id, listener));
        self.0.bridge.send(Request::Begin(id, name.to_owned(), json));
        Ticket { line: Rc::downgrade(&self.0), id }
    }
}

impl Line {
    fn listener(&self, id: u32) -> Option<Listener> {
        self.open.borrow().iter().find(|open| open.0 == id).map(|open| open.1.clone())
    }

    /// Hands the listener back, since dropping it may drop tickets, which must find the list free.
    fn close(&self, id: u32) -> Option<Listener> {
        let place = self.open.borrow().iter().position(|open| open.0 == id)?;
        Some(self.open.borrow_mut().swap_remove(place).1)
    }

    fn deliver(&self, id: u32, json: Option<&str>, is_last: bool) {
        if let Some(listener) = if is_last { self.close(id) } else { self.listener(id) } {
            listener(json, is_last);
        }
    }
}

impl Ticket {
    /// Whether an answer is still to come.
    pub fn is_open(&self) -> bool {
        self.line.upgrade().is_some_and(|line| line.listener(self.id).is_some())
    }

    /// Lets the request run to its end.
    pub fn forget(mut self) {
        self.line = Weak::new();
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if let Some(line) = self.line.upgrade().filter(|line| line.close(self.id).is_some()) {
            line.bridge.send(Request::Cancel(self.id));
        }
    }
}
