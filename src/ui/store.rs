//! The page's state. Everything shown is derived from it, and every change to the scenario goes through it.

use std::sync::Arc;

use leptos::prelude::*;

use super::document::{Document, DocumentId, InactiveDocuments};
use super::history::{History, Snapshot};
use super::palette::{Palette, Rgb};
use crate::config::Checked;
use crate::editing::lesson::{check_edit, keep_predictions};
use crate::scenario::lesson::Progress;
use crate::scenario::link::{Link, View};
use crate::scenario::{Place, Problem, Scenario};
use crate::sim;

/// The dialogs that the header opens. At most one is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Panel {
    Import,
    Export,
    Jobs,
    Migrate,
    Share,
    Help,
    Teach,
    MarkHomework,
}

/// How much of the page is shown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Full,
    /// The lesson and the results, for a frame in another page.
    Embed,
    /// The same, in large type.
    Projector,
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
    /// The scenario that this one is compared with. Change it with [`Store::pin`].
    pub pinned: ReadSignal<Option<Arc<Scenario>>>,
    pub palette: ReadSignal<Arc<Palette>>,
    /// Whether the page is dark just now.
    pub dark: RwSignal<bool>,
    pub panel: RwSignal<Option<Panel>>,
    /// Files dropped on the page, until the import dialog takes them.
    pub dropped: RwSignal<Vec<web_sys::File>, LocalStorage>,
    /// A field to bring into view. The editors open its form; the field then takes the focus and clears this.
    pub reveal: RwSignal<Option<Place>>,
    /// Once the present run has findings: its scenario, and the path of the queue that the first is about.
    pub top_finding: RwSignal<Option<(DocumentId, Option<String>)>>,
    /// Whether a lesson hides results, findings and fixes until the learner has predicted.
    pub concealed: Memo<bool>,
    /// Whether homework hides fixes and the planner.
    pub hides_fixes: Memo<bool>,
    /// Whether homework hides findings and explanations too.
    pub hides_findings: Memo<bool>,
    /// How far the learner is in the scenario's lesson; none while the lesson is being written.
    pub progress: RwSignal<Option<Progress>>,
    pub mode: RwSignal<Mode>,
    pub notices: RwSignal<Vec<Notice>>,
    set_scenario: WriteSignal<Arc<Scenario>>,
    set_pinned: WriteSignal<Option<Arc<Scenario>>>,
    set_palette: WriteSignal<Arc<Palette>>,
    id: RwSignal<DocumentId>,
    /// See [`Document::is_own`].
    is_own: StoredValue<bool>,
    /// The undo history of the scenario being edited, and of no other.
    history: RwSignal<History>,
    pub(super) inactive: StoredValue<InactiveDocuments>,
    /// Whether an edit is a step of undo, which it is except during [`Store::without_undo`].
    is_recording: StoredValue<bool>,
    /// The gesture that [`Store::edit`] is part of, during [`Store::merging`].
    gesture: StoredValue<Option<String>>,
}

/// The page's store. Call it while a component is being built, not in an event handler.
pub fn use_store() -> Store {
    expect_context()
}

/// An identity that no other scenario in this tab has.
pub(super) fn new_document_id() -> DocumentId {
    (js_sys::Math::random() * f64::from(DocumentId::MAX)) as DocumentId
}

impl Store {
    pub(super) fn new(Document { id, snapshot, view, is_own }: Document) -> Self {
        let (scenario, set_scenario) = signal(snapshot.scenario);
        let (pinned, set_pinned) = signal(snapshot.pinned);
        let (palette, set_palette) = signal(snapshot.palette);
        let checked = Memo::new_with_compare(move |_| sim::check(&scenario.read()), |_, _| true);
        let progress = RwSignal::new(snapshot.progress);
        let awaits_prediction = move || {
            let (scenario, progress) = (scenario.read(), progress.read());
            let (lesson, progress) = scenario.lesson.as_ref().zip(progress.as_ref())?;
            Some(lesson.steps.get(progress.step)?.predict.is_some() && progress.answer.is_none())
        };
        let homework = move || scenario.read().homework().filter(|_| progress.read().is_some()).cloned();
        Self {
            scenario,
            checked,
            problems: Memo::new(move |_| checked.read().problems.clone()),
            view: RwSignal::new(view),
            pinned,
            palette,
            dark: RwSignal::default(),
            panel: RwSignal::default(),
            dropped: RwSignal::new_local(Vec::new()),
            reveal: RwSignal::default(),
            top_finding: RwSignal::default(),
            concealed: Memo::new(move |_| awaits_prediction().unwrap_or(false)),
            hides_fixes: Memo::new(move |_| homework().is_some()),
            hides_findings: Memo::new(move |_| homework().is_some_and(|homework| !homework.shows_findings)),
            progress,
            mode: RwSignal::default(),
            notices: RwSignal::default(),
            set_scenario,
            set_pinned,
            set_palette,
            id: RwSignal::new(id),
            is_own: StoredValue::new(is_own),
            history: RwSignal::default(),
            inactive: StoredValue::default(),
            is_recording: StoredValue::new(true),
            gesture: StoredValue::default(),
        }
    }

    /// Changes the scenario, as one step of undo. Within a field's callback, it joins that field's step.
    /// A change that is past a limit is refused in a notice.
    pub fn edit(self, change: impl FnOnce(&mut Scenario)) {
        let mut scenario = self.draft();
        change(&mut scenario);
        self.admit(scenario).unwrap_or_else(|cause| self.warn(cause));
    }

    /// As [`Store::edit`], for a change that may fail, and for a caller that shows the refusal itself.
    pub fn try_edit(self, change: &mut dyn FnMut(&mut Scenario) -> Result<(), String>) -> Result<(), String> {
        let mut scenario = self.draft();
        change(&mut scenario)?;
        self.admit(scenario)
    }

    /// As [`Store::edit`], but successive edits with one `gesture` make one step, until [`Store::end_merge`].
    pub fn edit_merged(self, gesture: &str, change: impl FnOnce(&mut Scenario)) {
        self.merging(gesture, || self.edit(change));
    }

    /// Makes the edits within `act` part of `gesture`.
    pub fn merging(self, gesture: &str, act: impl FnOnce()) {
        let outer = self.gesture.write_value().replace(gesture.to_owned());
        act();
        self.gesture.set_value(outer);
    }

    /// Ends a drag, or the typing in a field.
    pub fn end_merge(self) {
        self.history.write_untracked().end_gesture();
    }

    /// Takes back the edits of a gesture that has not ended, and says whether there were any. They leave
    /// nothing to undo or redo.
    pub fn cancel_merge(self, gesture: &str) -> bool {
        let before = self.history.write().cancel_gesture(gesture);
        before.map(|before| self.restore(before)).is_some()
    }

    /// Makes all the edits and pins within `act` one step of undo.
    pub fn in_one_step(self, act: impl FnOnce()) {
        self.end_merge();
        self.merging("one step", act);
        self.end_merge();
    }

    /// Moves to another place in a lesson, or with no `progress` to writing it, as one step of undo.
    /// Says whether that changed anything.
    pub fn move_in_lesson(self, scenario: Scenario, progress: Option<Progress>) -> bool {
        let present = untrack(|| self.snapshot());
        let is_same = *present.scenario == scenario;
        if is_same && present.progress == progress {
            return false;
        }
        let has_begun = progress.as_ref().is_some_and(|progress| progress.step > 0);
        self.is_own.update_value(|is_own| *is_own |= has_begun);
        self.commit_with(
            if is_same { present.scenario } else { Arc::new(scenario) },
            present.pinned,
            progress,
        );
        true
    }

    /// Takes back the last step of undo, and leaves nothing to redo.
    pub fn cancel_last(self) {
        let before = self.history.write().cancel_last();
        before.into_iter().for_each(|before| self.restore(before));
    }

    /// For changes that the page makes by itself. They are no step of undo, since the
    /// page would make them again at once, and they do not make the scenario the user's own.
    pub fn without_undo(self, act: impl FnOnce()) {
        self.is_recording.set_value(false);
        act();
        self.is_recording.set_value(true);
    }

    /// Pins a scenario's run beside the present one, or with none unpins it, as one step of undo.
    pub fn pin(self, pinned: Option<Arc<Scenario>>) {
        if *self.pinned.read_untracked() != pinned {
            self.commit(self.scenario.get_untracked(), pinned);
        }
    }

    /// Makes the pinned scenario the one being edited, and pins this one, as one step of undo.
    pub fn swap_with_pinned(self) {
        let present = self.scenario.get_untracked();
        if let Some(pinned) = self.pinned.get_untracked().filter(|pinned| *pinned != present) {
            // The lesson stays, since the pinned run may be older than the lesson or its latest steps.
            let swapped = pinned.with_lesson(present.lesson.clone());
            match self.check_homework(&swapped) {
                Ok(()) => self.commit(Arc::new(swapped), Some(present)),
                Err(cause) => self.warn(cause),
            }
        }
    }

    /// Opens an imported scenario as a new one, with the same pinned run. Back returns to this one.
    pub fn replace(self, scenario: Scenario) {
        let pinned = self.pinned.get_untracked().map(Arc::unwrap_or_clone);
        self.open(Link { pinned, ..scenario.into() }, true);
    }

    /// Opens all that a link holds as a new scenario, with nothing to undo. Back returns to this one.
    /// Unless it `is_own`, it is not listed as recent work until it is changed.
    pub fn open(self, link: Link, is_own: bool) {
        self.switch_to(Document::new(new_document_id(), link, is_own), History::default());
    }

    /// Leaves the present scenario, which takes its undo history with it.
    pub(super) fn switch_to(self, document: Document, history: History) {
        self.end_merge();
        let (left, left_history) =
            (untrack(|| self.present()), std::mem::replace(&mut *self.history.write(), history));
        self.inactive.write_value().push(left, left_history);
        self.id.set(document.id);
        self.is_own.set_value(document.is_own);
        self.view.set(document.view);
        self.restore(document.snapshot);
        // A dialog that is open is about the scenario that was left.
        self.panel.set(None);
    }

    /// Identifies the scenario being edited. Edits leave it as it is. Reactive.
    pub fn document(self) -> DocumentId {
        self.id.get()
    }

    /// The scenario being edited, with all that is kept of it. Reactive.
    pub(super) fn present(self) -> Document {
        let (id, is_own) = (self.id.get(), self.is_own.get_value());
        Document { id, snapshot: self.snapshot(), view: self.view.get(), is_own }
    }

    pub fn undo(self) {
        let earlier = self.history.write().undo(untrack(|| self.snapshot()));
        match earlier {
            Some(earlier) => self.revisit(earlier),
            None if self.inactive.read_value().is_empty() => {}
            None => self.notify("There is nothing to undo in this scenario. Your other work is under File."),
        }
    }

    pub fn redo(self) {
        let later = self.history.write().redo(untrack(|| self.snapshot()));
        later.into_iter().for_each(|later| self.revisit(later));
    }

    /// Restores a step of undo, except for the predictions that a student has made in homework.
    fn revisit(self, mut snapshot: Snapshot) {
        if let Some((present, next)) = self.progress.get_untracked().zip(snapshot.progress.as_mut()) {
            keep_predictions(&snapshot.scenario, &present, next);
        }
        self.restore(snapshot);
    }

    pub fn can_undo(self) -> bool {
        self.history.read().can_undo()
    }

    pub fn can_redo(self) -> bool {
        self.history.read().can_redo()
    }

    /// Shows the planner, or the editors and the results.
    pub fn show_planner(self, is_shown: bool) {
        self.view.write().shows_planner = is_shown;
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

    fn snapshot(self) -> Snapshot {
        Snapshot {
            scenario: self.scenario.get(),
            pinned: self.pinned.get(),
            progress: self.progress.get(),
            palette: self.palette.get(),
        }
    }

    /// Sets only the signals that differ, since setting a scenario runs it again.
    fn restore(self, Snapshot { scenario, pinned, progress, palette }: Snapshot) {
        let present = untrack(|| self.snapshot());
        if !Arc::ptr_eq(&present.scenario, &scenario) {
            self.set_scenario.set(scenario);
        }
        if present.pinned.as_ref().map(Arc::as_ptr) != pinned.as_ref().map(Arc::as_ptr) {
            self.set_pinned.set(pinned);
        }
        if present.progress != progress {
            self.progress.set(progress);
        }
        if present.palette != palette {
            self.set_palette.set(palette);
        }
    }

    fn draft(self) -> Scenario {
        Scenario::clone(&self.scenario.read_untracked())
    }

    /// A scenario past a limit would not open again from the address, so no edit may make one.
    fn admit(self, scenario: Scenario) -> Result<(), String> {
        if let Some(problem) = scenario.exceeded_limits().pop() {
            return Err(problem.message);
        }
        if **self.scenario.read_untracked() != scenario {
            self.check_homework(&scenario)?;
            self.is_own.update_value(|is_own| *is_own |= self.is_recording.get_value());
            self.commit(Arc::new(scenario), self.pinned.get_untracked());
        }
        Ok(())
    }

    fn check_homework(self, edited: &Scenario) -> Result<(), String> {
        let progress = self.progress.read_untracked();
        progress
            .as_ref()
            .map_or(Ok(()), |progress| check_edit(&self.scenario.read_untracked(), progress, edited))
    }

    fn commit(self, scenario: Arc<Scenario>, pinned: Option<Arc<Scenario>>) {
        let progress = self.progress.get_untracked().filter(|_| scenario.lesson.is_some());
        self.commit_with(scenario, pinned, progress);
    }

    fn commit_with(self, scenario: Arc<Scenario>, pinned: Option<Arc<Scenario>>, progress: Option<Progress>) {
        let before = untrack(|| self.snapshot());
        let palette = Arc::new(before.palette.after_edit(&scenario, pinned.as_deref()));
        self.restore(Snapshot { scenario, pinned, progress, palette });
        if self.is_recording.get_value() {
            self.history.write().record(before, self.gesture.read_value().as_deref());
        }
    }
}
