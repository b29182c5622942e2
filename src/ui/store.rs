//! The page's state. Everything shown is derived from it, and every change to the scenario goes through it.

use std::sync::Arc;

use leptos::prelude::*;

use super::history::History;
use super::palette::{Palette, Rgb};
use crate::config::{self, Checked};
use crate::scenario::link::View;
use crate::scenario::{Place, Problem, Scenario, validate};

/// The dialogs that the header opens. At most one is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Panel {
    Import,
    Export,
    Plan,
    Share,
    Help,
}

/// A message at the foot of the page.
#[derive(Clone)]
pub struct Notice {
    pub id: u32,
    pub text: String,
    /// A warning stays until it is dismissed.
    pub is_warning: bool,
}

/// Handles to the page's signals. Get it with [`use_store`].
#[derive(Clone, Copy)]
pub struct Store {
    /// The scenario being edited. Each edit makes a new `Arc`.
    pub scenario: ReadSignal<Arc<Scenario>>,
    /// Its settings, typed, unless Hadoop would refuse them.
    pub checked: Memo<Checked>,
    /// What is wrong with it, worst first.
    pub problems: Memo<Vec<Problem>>,
    /// The cursor, selection and zoom, which a link holds too.
    pub view: RwSignal<View>,
    /// The scenario that this one is compared with.
    pub pinned: RwSignal<Option<Arc<Scenario>>>,
    pub palette: Memo<Palette>,
    /// Whether the page is dark just now.
    pub dark: RwSignal<bool>,
    pub panel: RwSignal<Option<Panel>>,
    /// Files dropped on the page, until the import dialog takes them.
    pub dropped: RwSignal<Vec<web_sys::File>, LocalStorage>,
    /// A field to bring into view. The editors open its form; the field then takes the focus and clears this.
    pub reveal: RwSignal<Option<Place>>,
    /// Whether a lesson hides results, findings and fixes until the learner has predicted.
    pub concealed: RwSignal<bool>,
    pub notices: RwSignal<Vec<Notice>>,
    set_scenario: WriteSignal<Arc<Scenario>>,
    history: RwSignal<History>,
    /// The gesture that [`Store::edit`] is part of, during [`Store::merging`].
    gesture: StoredValue<Option<String>>,
}

/// The page's store. Call it while a component is being built, not in an event handler.
pub fn use_store() -> Store {
    expect_context()
}

impl Store {
    pub(super) fn new(first: Scenario) -> Self {
        let (scenario, set_scenario) = signal(Arc::new(first));
        let checked = Memo::new_with_compare(move |_| check(&scenario.read()), |_, _| true);
        Self {
            scenario,
            checked,
            problems: Memo::new(move |_| checked.read().problems.clone()),
            view: RwSignal::default(),
            pinned: RwSignal::default(),
            palette: Memo::new(move |_| Palette::of(&scenario.read().properties)),
            dark: RwSignal::default(),
            panel: RwSignal::default(),
            dropped: RwSignal::new_local(Vec::new()),
            reveal: RwSignal::default(),
            concealed: RwSignal::default(),
            notices: RwSignal::default(),
            set_scenario,
            history: RwSignal::default(),
            gesture: StoredValue::default(),
        }
    }

    /// Changes the scenario, as one step of undo. Within a field's callback, it joins that field's step.
    pub fn edit(self, change: impl FnOnce(&mut Scenario)) {
        let mut scenario = self.draft();
        change(&mut scenario);
        self.commit(scenario);
    }

    /// As [`Store::edit`], but successive edits with one `gesture` make one step, until [`Store::end_merge`].
    pub fn edit_merged(self, gesture: &str, change: impl FnOnce(&mut Scenario)) {
        self.merging(gesture, || self.edit(change));
    }

    /// Makes the edits within `act` part of `gesture`.
    pub fn merging(self, gesture: &str, act: impl FnOnce()) {
        self.gesture.set_value(Some(gesture.to_owned()));
        act();
        self.gesture.set_value(None);
    }

    /// Ends a drag, or the typing in a field.
    pub fn end_merge(self) {
        self.history.write_untracked().end_gesture();
    }

    /// Puts another scenario in this one's place, with a fresh view. Undo brings this one back.
    pub fn replace(self, scenario: Scenario) {
        self.commit(scenario);
        self.view.set(View::default());
    }

    pub fn undo(self) {
        let earlier = self.history.write().undo(self.scenario.get_untracked());
        earlier.into_iter().for_each(|scenario| self.set_scenario.set(scenario));
    }

    pub fn redo(self) {
        let later = self.history.write().redo(self.scenario.get_untracked());
        later.into_iter().for_each(|scenario| self.set_scenario.set(scenario));
    }

    pub fn can_undo(self) -> bool {
        self.history.read().can_undo()
    }

    pub fn can_redo(self) -> bool {
        self.history.read().can_redo()
    }

    /// The worst problem at `place`.
    pub fn problem_at(self, place: &Place) -> Option<Problem> {
        self.problems.read().iter().find(|problem| problem.place == *place).cloned()
    }

    /// The colour of the queue at `path`, in the present theme.
    pub fn queue_color(self, path: &str) -> Rgb {
        self.palette.read().color(path, self.dark.get())
    }

    /// Says that something was done. The message goes away by itself.
    pub fn notify(self, text: impl Into<String>) {
        self.post(text.into(), false);
    }

    /// Says that something went wrong. The message stays until it is dismissed.
    pub fn warn(self, text: impl Into<String>) {
        self.post(text.into(), true);
    }

    fn post(self, text: String, is_warning: bool) {
        let mut notices = self.notices.write();
        let id = notices.last().map_or(0, |last| last.id + 1);
        notices.retain(|notice| notice.is_warning && notice.text != text);
        notices.push(Notice { id, text, is_warning });
    }

    fn draft(self) -> Scenario {
        Scenario::clone(&self.scenario.read_untracked())
    }

    fn commit(self, scenario: Scenario) {
        let before = self.scenario.get_untracked();
        if *before != scenario {
            self.history.write().record(before, self.gesture.read_value().as_deref());
            self.set_scenario.set(Arc::new(scenario));
        }
    }
}

fn check(scenario: &Scenario) -> Checked {
    let mut checked = config::check(scenario);
    checked.problems.extend(validate(scenario));
    checked.problems.extend(crate::nodes::problems(scenario));
    checked.problems.extend(crate::workload::problems(scenario));
    checked.problems.sort_by_key(|problem| problem.severity);
    checked
}
