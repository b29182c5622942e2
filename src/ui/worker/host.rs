//! The worker's side of the bridge.

use std::cell::RefCell;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::worker::{HandlerId, Registrable, Worker, WorkerScope};
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, ErrorEvent};

use super::{Desk, Reply, Request, Slice};

/// Set aside, so that a worker that has run out of memory can still say so.
const RESERVE_BYTES: usize = 1 << 16;

type LastWords = Box<dyn FnOnce(&dyn Fn() -> String)>;

thread_local! {
    static LAST_WORDS: RefCell<Option<LastWords>> = const { RefCell::new(None) };
}

/// Makes this thread a worker.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| {
        crash(&|| format!("The simulator met a fault of its own: {panic}"))
    }));
    // Failing to allocate is no panic: it traps, and the trap surfaces here.
    EventListener::new(&global(), "error", |event| {
        crash(&|| match event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message).unwrap_or_default() {
            message if message.contains("unreachable") => "The simulator ran out of memory.".to_owned(),
            message => format!("The simulator stopped: {message}"),
        });
    })
    .forget();
    Host::registrar().register();
}

fn global() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Tells the page why, once, and ends the worker, which frees its memory.
fn crash(cause: &dyn Fn() -> String) {
    if let Some(last_words) = LAST_WORDS.take() {
        last_words(cause);
    }
    global().close();
}

#[derive(Default)]
pub(super) struct Host {
    desk: Desk,
    page: Option<HandlerId>,
    next_slice: Option<Timeout>,
}

impl Host {
    /// Slices are separate tasks, so that requests get in between them.
    fn schedule(&mut self, scope: &WorkerScope<Self>) {
        if self.desk.is_busy() && self.next_slice.is_none() {
            let scope = scope.clone();
            self.next_slice = Some(Timeout::new(0, move || scope.send_message(())));
        }
    }

    fn reply(&self, scope: &WorkerScope<Self>, reply: Option<Reply>) {
        if let Some((page, reply)) = self.page.zip(reply) {
            scope.respond(page, reply);
        }
    }
}

impl Worker for Host {
    type Message = ();
    type Input = Request;
    type Output = Reply;

    fn create(_: &WorkerScope<Self>) -> Self {
        Self::default()
    }

    fn connected(&mut self, scope: &WorkerScope<Self>, page: HandlerId) {
        self.page = Some(page);
        let (scope, reserve) = (scope.clone(), Vec::<u8>::with_capacity(RESERVE_BYTES));
        LAST_WORDS.set(Some(Box::new(move |cause| {
            drop(reserve);
            scope.respond(page, Reply::Crashed(cause()));
        })));
    }

    fn received(&mut self, scope: &WorkerScope<Self>, request: Request, _: HandlerId) {
        let reply = self.desk.take(request, &Slice::new(&js_sys::Date::now));
        self.reply(scope, reply);
        self.schedule(scope);
    }

    fn update(&mut self, scope: &WorkerScope<Self>, (): ()) {
        // Browsers delay a timer by some milliseconds. Set before the slice, it runs out meanwhile.
        self.next_slice = None;
        self.schedule(scope);
        let reply = self.desk.work(&Slice::new(&js_sys::Date::now));
        self.reply(scope, reply);
    }
}
