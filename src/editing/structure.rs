//! Adding, renaming, moving and removing queues.

use std::collections::BTreeSet;

use super::keys::{Source, copy_leaf_settings, edit_lists, keys_under, move_keys};
use super::outline::{Outline, capacity, is_on};
use super::placement::Placement;
use super::references::{MovedApps, Moves};
use super::sibling_capacities::{assign_capacity, release_capacity};
use crate::config::{PREFIX, queue_key};
use crate::scenario::units::plural;
use crate::scenario::{Scenario, limits};

/// Parts of keys that Hadoop could not tell from a queue's name.
pub const RESERVED_NAMES: [&str; 7] = [
    "root",
    "accessible-node-labels",
    "auto-create-child-queue",
    "auto-queue-creation-v2",
    "leaf-queue-template",
    "ordering-policy",
    "user-settings",
];

/// What an edit led to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edited {
    /// The queue that was added, renamed or moved, or the one that stands in for a removed one.
    pub path: String,
    /// Sentences on what else has changed: where apps and settings went, and which keys had to go.
    pub notes: Vec<String>,
}

/// Says why a child of `parent` can't have this name.
pub fn check_name(outline: &Outline, parent: usize, name: &str) -> Result<(), String> {
    if name.contains(',') {
        Err("A name can't contain a comma, because commas separate the queues in a list.".to_owned())
    } else if RESERVED_NAMES.contains(&name) {
        Err(format!("“{name}” is a reserved word in Hadoop's property keys."))
    } else {
        outline.check_child_name(parent, name)
    }
}

/// The first of `queue1`, `queue2` and so on that no queue has.
pub fn free_name(outline: &Outline) -> String {
    let taken: BTreeSet<&str> = outline.queues.iter().map(|entry| entry.name.as_str()).collect();
    (1..)
        .map(|number| format!("queue{number}"))
        .find(|name| !taken.contains(name.as_str()))
        .unwrap_or_default()
}

/// Adds a leaf as the last child of `parent`, with an equal part of it. A parent that was a leaf
/// hands its apps and its leaf's settings to the child.
pub fn add(scenario: &mut Scenario, parent: &str, name: &str) -> Result<Edited, String> {
    let before = Placement::new(scenario);
    let above = find(&before.outline, parent)?;
    check_name(&before.outline, above, name)?;
    check_room(scenario, &before.outline, above, 1)?;
    if before.outline.queues.len() > limits::QUEUES {
        return Err(format!("A scenario can have at most {} queues.", limits::QUEUES));
    }
    let path = format!("{parent}.{name}");
    // Keys that an earlier queue of this name left behind would take effect.
    move_keys(&mut scenario.properties, &path, None);
    edit_lists(scenario, parent, &|names| names.push(name.to_owned()));
    let after = Placement::without_rules(&scenario.properties);
    let was_leaf = before.outline.is_leaf(above);
    let mut notes = if was_leaf { make_parent(scenario, parent, &path) } else { Vec::new() };
    assign_capacity(scenario, &after.outline, find(&after.outline, &path)?, &[]);
    let new_path = |old: &str| (was_leaf && old == parent).then(|| path.clone());
    let moved = Moves { before: &before, after: &after, new_path: &new_path }.apply(scenario);
    notes.extend(describe(&moved, moved.counts.values().sum(), &path));
    Ok(Edited { path, notes })
}

/// Gives a queue another name.
pub fn rename(scenario: &mut Scenario, path: &str, name: &str) -> Result<Edited, String> {
    let before = Placement::new(scenario);
    let entry = &before.outline.queues[find(&before.outline, path)?];
    let above = entry.parent.ok_or("Root can't be renamed.")?;
    let parent = &before.outline.queues[above].path;
    let new = format!("{parent}.{name}");
    if new == path {
        return Ok(Edited { path: new, notes: Vec::new() });
    }
    check_name(&before.outline, above, name)?;
    edit_lists(scenario, parent, &|names| {
        names.iter_mut().filter(|old| **old == entry.name).for_each(|old| name.clone_into(old));
    });
    move_all_keys(scenario, path, Some(&new));
    let after = Placement::without_rules(&scenario.properties);
    let moved =
        Moves { before: &before, after: &after, new_path: &|old| rebase(old, path, &new) }.apply(scenario);
    Ok(Edited { notes: describe(&moved, 0, &new), path: new })
}

/// Removes a queue with its descendants. Its siblings share its percentage, and its apps go to the
/// nearest leaf. An only child hands its leaf's settings back to its parent.
pub fn remove(scenario: &mut Scenario, path: &str) -> Result<Edited, String> {
    let before = Placement::new(scenario);
    let queue = find(&before.outline, path)?;
    let above = before.outline.queues[queue].parent.ok_or("Root can't be removed.")?;
    let siblings = before.outline.siblings(queue);
    if siblings.len() == 1 && before.outline.queues[above].parent.is_none() {
        return Err("Root needs at least one queue.".to_owned());
    }
    let mut notes = detach(scenario, &before.outline, queue, Source::Removed);
    move_all_keys(scenario, path, None);
    let after = Placement::without_rules(&scenario.properties);
    let place = siblings.iter().position(|&sibling| sibling == queue).unwrap_or(0);
    let nearest = after.outline.queues[above].children.get(place.saturating_sub(1)).copied().unwrap_or(above);
    let leaf = first_leaf(&after.outline, nearest);
    let new_path = |old: &str| rebase(old, path, "").map(|_| leaf.to_owned());
    let moved = Moves { before: &before, after: &after, new_path: &new_path }.apply(scenario);
    notes.extend(describe(&moved, moved.counts.values().sum(), leaf));
    Ok(Edited { path: after.outline.queues[nearest].path.clone(), notes })
}

/// Makes a queue, with its descendants, the child of `parent` that comes after `place` others. A
/// parent that was a leaf hands its apps and its leaf's settings to the moved queue.
pub fn move_to(scenario: &mut Scenario, path: &str, parent: &str, place: usize) -> Result<Edited, String> {
    let before = Placement::new(scenario);
    let outline = &before.outline;
    let (queue, above) = (find(outline, path)?, find(outline, parent)?);
    let entry = &outline.queues[queue];
    if outline.subtree(queue).contains(&above) {
        return Err("A queue can't be moved into itself.".to_owned());
    }
    let insert = |names: &mut Vec<String>| {
        names.retain(|name| *name != entry.name);
        names.insert(place.min(names.len()), entry.name.clone());
    };
    if entry.parent == Some(above) {
        edit_lists(scenario, parent, &|names| {
            if names.contains(&entry.name) {
                insert(names);
            }
        });
        return Ok(Edited { path: path.to_owned(), notes: Vec::new() });
    }
    check_name(outline, above, &entry.name)?;
    let deepest =
        outline.subtree(queue).map(|below| outline.queues[below].depth).max().unwrap_or(entry.depth);
    check_room(scenario, outline, above, deepest - entry.depth + 1)?;

    let new = format!("{parent}.{}", entry.name);
    let claim = |label: String| {
        let overall = outline.overall(&outline.fractions(scenario, &label));
        let has_any = capacity(&scenario.properties, path, &label).memory().value > 0.0;
        let part = overall[queue] / (overall[queue] + overall[above]).max(f64::MIN_POSITIVE);
        (label, if has_any { part } else { 0.0 })
    };
    let claims: Vec<(String, f64)> = outline.labels(scenario).into_iter().map(claim).collect();
    let mut notes = detach(scenario, outline, queue, Source::Kept);
    move_all_keys(scenario, path, Some(&new));
    edit_lists(scenario, parent, &insert);
    let after = Placement::without_rules(&scenario.properties);
    let arrived = find(&after.outline, &new)?;
    let (was_leaf, leaf) = (outline.is_leaf(above), first_leaf(&after.outline, arrived));
    if was_leaf {
        notes.extend(make_parent(scenario, parent, leaf));
    }
    let mut dropped = keys_under(&scenario.properties, &new);
    assign_capacity(scenario, &after.outline, arrived, &claims);
    dropped.retain(|key| !scenario.properties.contains_key(key));
    if !dropped.is_empty() {
        let keys: Vec<&str> = dropped.iter().map(|key| key.trim_start_matches(PREFIX)).collect();
        notes.push(format!("Removed {}, which Hadoop would refuse under {parent}.", keys.join(", ")));
    }
    let new_path =
        |old: &str| if was_leaf && old == parent { Some(leaf.to_owned()) } else { rebase(old, path, &new) };
    let moved = Moves { before: &before, after: &after, new_path: &new_path }.apply(scenario);
    notes.extend(describe(&moved, moved.counts.get(parent).copied().unwrap_or(0), leaf));
    Ok(Edited { path: new, notes })
}

/// Says that so many `apps` have lost their queue and gone to `leaf`, and which rules were added.
fn describe(moved: &MovedApps, apps: usize, leaf: &str) -> Vec<String> {
    let mut notes =
        Vec::from_iter((apps > 0).then(|| format!("{} moved to {leaf}.", plural(apps as u64, "app"))));
    if !moved.new_rules.is_empty() {
        let rules = plural(moved.new_rules.len() as u64, "mapping rule");
        notes.push(format!("Added {rules}, since the others no longer lead to the same queue."));
    }
    notes
}

/// Hands the settings of a leaf that has become a parent to the `leaf` that takes its apps. Those that `leaf`
/// sets itself stay where they are, and apply again if the parent becomes a leaf.
fn make_parent(scenario: &mut Scenario, parent: &str, leaf: &str) -> Vec<String> {
    let names = copy_leaf_settings(scenario, parent, leaf, Source::Removed);
    took(leaf, &names).into_iter().chain(drop_ordering_policy(scenario, parent, "parent")).collect()
}

fn took(path: &str, settings: &[String]) -> Option<String> {
    (!settings.is_empty()).then(|| format!("{path} took over {}.", settings.join(", ")))
}

/// Leaves and parents have ordering policies of their own, and Hadoop refuses the other kind's.
fn drop_ordering_policy(scenario: &mut Scenario, path: &str, new_kind: &str) -> Option<String> {
    let key = queue_key(path, "ordering-policy");
    scenario.changes.iter_mut().for_each(|change| _ = change.properties.remove(&key));
    let policy = scenario.properties.remove(&key)?;
    Some(format!("Removed the ordering-policy {policy} of {path}, which Hadoop refuses on a {new_kind}."))
}

pub(super) fn find(outline: &Outline, path: &str) -> Result<usize, String> {
    outline.find(path).ok_or_else(|| format!("There is no queue {path}."))
}

/// Says why `parent` can't have `levels` more below it.
fn check_room(scenario: &Scenario, outline: &Outline, parent: usize, levels: usize) -> Result<(), String> {
    let entry = &outline.queues[parent];
    if entry.depth + levels > limits::QUEUE_DEPTH {
        Err(format!("Queues can be nested at most {} deep.", limits::QUEUE_DEPTH))
    } else if is_on(&scenario.properties, &queue_key(&entry.path, "auto-create-child-queue.enabled")) {
        Err(format!("{} creates its own children, so Hadoop allows it no others.", entry.path))
    } else {
        Ok(())
    }
}

/// Takes a queue off its parent's list, and shares out what it had. A parent that becomes a leaf gets the
/// leaf's settings under which its capacity was used.
fn detach(scenario: &mut Scenario, outline: &Outline, queue: usize, settings: Source) -> Vec<String> {
    let entry = &outline.queues[queue];
    let Some(above) = entry.parent else { return Vec::new() };
    let parent = &outline.queues[above];
    release_capacity(scenario, outline, queue);
    edit_lists(scenario, &parent.path, &|names| names.retain(|name| *name != entry.name));
    if parent.children.len() > 1 || outline.creates_children(above) {
        return Vec::new();
    }
    let mut notes = Vec::from_iter(drop_ordering_policy(scenario, &parent.path, "leaf"));
    if let Some(leaf) = outline.subtree(queue).find(|&below| outline.is_leaf(below)) {
        let names = copy_leaf_settings(scenario, &outline.queues[leaf].path, &parent.path, settings);
        notes.extend(took(&parent.path, &names));
    }
    notes
}

fn move_all_keys(scenario: &mut Scenario, from: &str, to: Option<&str>) {
    if let Some(to) = to {
        move_keys(&mut scenario.properties, to, None);
    }
    move_keys(&mut scenario.properties, from, to);
    for change in &mut scenario.changes {
        move_keys(&mut change.properties, from, to);
    }
}

/// `path` with `to` in the place of `from`, if it is `from` or below it.
pub(super) fn rebase(path: &str, from: &str, to: &str) -> Option<String> {
    let rest = path.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
    Some(format!("{to}{rest}"))
}

/// The path of the first leaf at or below `queue`, or failing that anywhere.
pub(super) fn first_leaf(outline: &Outline, queue: usize) -> &str {
    let mut candidates = outline.subtree(queue).chain(0..outline.queues.len());
    &outline.queues[candidates.find(|&candidate| outline.is_leaf(candidate)).unwrap_or(queue)].path
}
