//! What tabs keep in the browser's storage. A scenario's contents are stood in for by its fragment.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use headroom::ui::document::DocumentId;
use headroom::ui::persistence::{Storage, Tab, fragments};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

#[derive(Clone, Default)]
struct FakeStorage {
    values: Rc<RefCell<BTreeMap<String, String>>>,
    is_full: Rc<Cell<bool>>,
}

impl Storage for FakeStorage {
    fn get(&self, key: &str) -> Option<String> {
        self.values.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: &str) -> bool {
        if !self.is_full.get() {
            self.values.borrow_mut().insert(key.to_owned(), value.to_owned());
        }
        !self.is_full.get()
    }

    fn remove(&self, key: &str) {
        self.values.borrow_mut().remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.values.borrow().keys().cloned().collect()
    }
}

fn new_tab(local: &FakeStorage) -> Tab<FakeStorage> {
    Tab::new(local.clone(), FakeStorage::default())
}

fn open(tab: &mut Tab<FakeStorage>, fragment: &str, new_id: DocumentId) -> DocumentId {
    let open = tab.resolve(None, fragment, new_id);
    tab.insert(open.clone());
    open.id
}

fn save(tab: &mut Tab<FakeStorage>, id: DocumentId, fragment: &str, edited_ms: Option<u64>) {
    tab.update(id, fragment.to_owned(), "A title".to_owned(), edited_ms);
    tab.store(id);
}

fn recent(tab: &Tab<FakeStorage>) -> Vec<String> {
    tab.recent().into_iter().map(|entry| entry.fragment).collect()
}

#[test]
fn a_scenario_is_listed_once_it_is_edited_and_then_only_once() {
    let mut tab = new_tab(&FakeStorage::default());
    let id = open(&mut tab, "#link", 1);
    save(&mut tab, id, "#zoomed", None);
    assert!(recent(&tab).is_empty());
    save(&mut tab, id, "#edited", Some(10));
    save(&mut tab, id, "#edited-again", Some(10));
    assert_eq!(recent(&tab), ["#edited-again"]);
    assert_eq!(tab.resolve(None, "#edited-again", 2).id, id);
    assert_eq!(tab.resolve(Some(id), "#edited", 2).fragment, "#edited-again");
}

#[test]
fn an_address_that_hides_words_opens_the_users_own_text_only_in_their_browser() {
    let (local, session) = (FakeStorage::default(), FakeStorage::default());
    save(&mut Tab::new(local.clone(), session.clone()), 1, &fragments::join("#hidden", "#own"), Some(10));
    let opened =
        |tab: Tab<FakeStorage>, id| fragments::contents(&tab.resolve(id, "#hidden", 2).fragment).to_owned();
    assert_eq!(opened(Tab::new(local.clone(), session), Some(1)), "#own");
    assert_eq!(opened(new_tab(&local), None), "#own");
    assert_eq!(opened(new_tab(&FakeStorage::default()), None), "#hidden");
    assert_eq!(fragments::address(&recent(&new_tab(&local))[0]), "#hidden");
}

#[test]
fn a_copy_that_another_tab_has_edited_is_not_written_over() {
    let local = FakeStorage::default();
    let (mut left, mut right) = (new_tab(&local), new_tab(&local));
    save(&mut left, 1, "#both", Some(10));
    let id = open(&mut right, "#both", 2);
    // The clock has been put back.
    save(&mut left, 1, "#left", Some(5));
    save(&mut right, id, "#both-zoomed", None);
    assert_eq!(recent(&right), ["#left"]);
    save(&mut right, id, "#right", Some(20));
    assert_eq!(recent(&left), ["#right", "#left"]);
}

#[test]
fn an_edit_that_does_not_fit_stays_listed_and_is_stored_once_there_is_room() {
    let local = FakeStorage::default();
    let mut tab = new_tab(&local);
    save(&mut tab, 1, "#old", Some(10));
    save(&mut tab, 2, "#stored", Some(20));
    local.is_full.set(true);
    save(&mut tab, 2, "#unsaved", Some(30));
    assert_eq!((tab.unsaved(), recent(&tab)), (vec![2], vec!["#unsaved".to_owned(), "#old".to_owned()]));
    assert_eq!(recent(&new_tab(&local)), ["#stored", "#old"]);

    tab.remove(&tab.recent()[1]);
    local.is_full.set(false);
    tab.store(2);
    assert!(tab.unsaved().is_empty());
    assert_eq!(recent(&new_tab(&local)), ["#unsaved"]);
}

#[test]
fn a_copy_that_the_first_release_stored_is_opened_and_edited_in_place() {
    let local = FakeStorage::default();
    local.set("headroom.work.9-#v1.abcde", "1767000000000 #v1.abcde Night shift");
    let mut tab = new_tab(&local);
    assert_eq!(tab.recent()[0].title, "Night shift");
    let id = open(&mut tab, "#v1.abcde", 1);
    save(&mut tab, id, "#edited", Some(1_767_000_000_001));
    assert_eq!(recent(&tab), ["#edited"]);
}

/// A tab with its session storage, and its entries in the browser's history with the addresses that they began with.
struct Window {
    tab: Tab<FakeStorage>,
    session: FakeStorage,
    entries: Vec<(DocumentId, String)>,
    present: DocumentId,
}

/// Each edit makes a state that is new. It may replace the state that it was made from, and no other.
#[test]
fn no_walk_of_edits_opens_and_reloads_in_several_tabs_loses_an_edit() {
    for seed in 0..100 {
        let (mut random, local) = (Pcg64::seed_from_u64(seed), FakeStorage::default());
        let mut windows: Vec<_> = (0..3)
            .map(|_| {
                let session = FakeStorage::default();
                let mut tab = Tab::new(local.clone(), session.clone());
                let present = open(&mut tab, "#example", 0);
                Window { tab, session, entries: vec![(present, "#example".to_owned())], present }
            })
            .collect();
        let mut latest_edits = BTreeSet::new();
        for step in 1..80 {
            let Window { tab, session, entries, present } = &mut windows[random.random_range(0..3)];
            let shown = tab.get(*present).unwrap().fragment.clone();
            match random.random_range(0..10) {
                0..=3 => {
                    // The clock is coarse, so that edits share a time.
                    save(tab, *present, &format!("#edit-{step}"), Some(u64::from(step) / 8));
                    latest_edits.remove(&shown);
                    latest_edits.insert(format!("#edit-{step}"));
                }
                4 => save(tab, *present, &shown, None),
                5 | 6 => {
                    let choices = [recent(tab), vec![format!("#link-{step}")]].concat();
                    let fragment = &choices[random.random_range(0..choices.len())];
                    *present = open(tab, fragment, step * 3 + random.random_range(0..3));
                    entries.push((*present, fragment.clone()));
                    assert_eq!(tab.get(*present).unwrap().fragment, *fragment, "seed {seed}");
                }
                7 => {
                    let (id, fragment) = &entries[random.random_range(0..entries.len())];
                    *present = tab.resolve(Some(*id), fragment, 0).id;
                }
                8 => {
                    *tab = Tab::new(local.clone(), session.clone());
                    assert_eq!(tab.resolve(Some(*present), "#outdated", 0).fragment, shown, "seed {seed}");
                }
                _ => local.is_full.set(random.random_bool(0.3)),
            }
            let listed: BTreeSet<_> = windows.iter().flat_map(|window| recent(&window.tab)).collect();
            assert!(
                latest_edits.is_subset(&listed),
                "seed {seed}, step {step}: {latest_edits:?} in {listed:?}"
            );
        }
    }
}
