//! Adding, renaming, moving and removing the queues of an allocation file. Apps, rules and goals follow them.

use std::collections::BTreeMap;

use super::file::AllocationFile;
use super::name::{Owner, parse_name, setting_name};
use crate::config::fair::{Placement, fair_key, from_root};
use crate::config::{self, Config, ListedQueue, java};
use crate::editing::structure::{find, first_leaf, rebase};
use crate::editing::{Edited, Outline};
use crate::platform::{self, Switch};
use crate::scenario::units::plural;
use crate::scenario::{App, Scenario, limits};

/// The queues of a scenario's file, whether or not Hadoop would load it. A file that is not XML has only root.
pub fn outline(scenario: &Scenario) -> Outline {
    let mut declared = AllocationFile::of(scenario).map(|file| file.queues()).unwrap_or_default();
    declared.truncate(limits::QUEUES + 1);
    if platform::switches(scenario).has(Switch::FairDefaultQueueAlwaysExists) {
        declared.push(("root.default".to_owned(), false));
    }
    let (mut is_parent, mut children) = (BTreeMap::new(), BTreeMap::<&str, Vec<&str>>::new());
    for (path, is_declared_parent) in &declared {
        if !is_parent.contains_key(path.as_str()) {
            children.entry(path.rsplit_once('.').map_or("", |split| split.0)).or_default().push(path);
        }
        *is_parent.entry(path.as_str()).or_insert(false) |= *is_declared_parent;
    }
    let (mut queues, mut unvisited) = (Vec::<ListedQueue>::new(), vec![("root", None::<usize>)]);
    while let Some((path, parent)) = unvisited.pop() {
        let index = queues.len();
        parent.into_iter().for_each(|parent| queues[parent].children.push(index));
        unvisited.extend(children.get(path).into_iter().flatten().rev().map(|&child| (child, Some(index))));
        let (name, depth) = (path.rsplit('.').next().unwrap_or(path).to_owned(), path.matches('.').count());
        queues.push(ListedQueue { name, path: path.to_owned(), parent, children: Vec::new(), depth });
    }
    Outline::of_queues(queues, &|path| is_parent.get(path) == Some(&true)).known_by_paths()
}

/// The weight of each of an outline's queues. One that is absent or unreadable is 1.
pub fn weights(scenario: &Scenario, outline: &Outline) -> Vec<f64> {
    let written = AllocationFile::of(scenario).map(|file| file.settings()).unwrap_or_default();
    let weight = |queue: &ListedQueue| {
        java::parse_double(written.get(&setting_name(Owner::Queue(&queue.path), "weight"))?)
    };
    outline
        .queues
        .iter()
        .map(|queue| weight(queue).filter(|weight| weight.is_finite()).unwrap_or(1.0).max(0.0))
        .collect()
}

/// Says why a child of `parent` can't have this name.
pub fn check_name(outline: &Outline, parent: usize, name: &str) -> Result<(), String> {
    if name.eq_ignore_ascii_case("root") {
        return Err("Only the queue at the top can be named “root”.".to_owned());
    }
    outline.check_child_name(parent, name)
}

/// Adds a leaf as the last child of `parent`. A parent that was a leaf hands it its apps.
pub fn add(scenario: &mut Scenario, parent: &str, name: &str) -> Result<Edited, String> {
    let (before, mut file) = (outline(scenario), AllocationFile::of(scenario)?);
    let above = find(&before, parent)?;
    check_name(&before, above, name)?;
    check_depth(&before, above, 1)?;
    if before.queues.len() > limits::QUEUES {
        return Err(format!("A scenario can have at most {} queues.", limits::QUEUES));
    }
    let (path, was_leaf) = (format!("{parent}.{name}"), before.is_leaf(above));
    file.add_queue(&path)?;
    let mut notes = if was_leaf { hand_down(&mut file, parent, &path)? } else { Vec::new() };
    notes.extend(
        follow(scenario, file, &|old| (was_leaf && old == parent).then(|| path.clone()))?.notes(Some(&path)),
    );
    Ok(Edited { path, notes })
}

/// Gives a queue another name.
pub fn rename(scenario: &mut Scenario, path: &str, name: &str) -> Result<Edited, String> {
    let (before, mut file) = (outline(scenario), AllocationFile::of(scenario)?);
    let above = before.queues[find(&before, path)?].parent.ok_or("Root can't be renamed.")?;
    let new = format!("{}.{name}", before.queues[above].path);
    if new == path {
        return Ok(Edited { path: new, notes: Vec::new() });
    }
    check_name(&before, above, name)?;
    file.set_attribute(path, "name", Some(name))?;
    let followed = follow(scenario, file, &|old| rebase(old, path, &new))?;
    Ok(Edited { path: new, notes: followed.notes(None) })
}

/// Removes a queue with its descendants. Its apps go to the nearest leaf.
pub fn remove(scenario: &mut Scenario, path: &str) -> Result<Edited, String> {
    let (before, mut file) = (outline(scenario), AllocationFile::of(scenario)?);
    let queue = find(&before, path)?;
    let above = before.queues[queue].parent.ok_or("Root can't be removed.")?;
    if file.cut_queue(path)?.is_empty() {
        return Err(format!("This version of Hadoop always has {path}."));
    }
    let after =
        outline(&Scenario { fair_scheduler_xml: Some(file.clone().into_text()), ..versioned(scenario) });
    let place = before.siblings(queue).iter().position(|&sibling| sibling == queue).unwrap_or(0);
    let nearest = after.queues[above].children.get(place.saturating_sub(1)).copied().unwrap_or(above);
    let leaf = Some(first_leaf(&after, nearest))
        .filter(|&leaf| after.find(leaf).is_some_and(|leaf| after.is_leaf(leaf)));
    let notes =
        follow(scenario, file, &|old| rebase(old, path, "").and(leaf.map(str::to_owned)))?.notes(leaf);
    Ok(Edited { path: after.queues[nearest].path.clone(), notes })
}

/// Makes a queue, with its descendants, the child of `parent` that comes after `place` others.
pub fn move_to(scenario: &mut Scenario, path: &str, parent: &str, place: usize) -> Result<Edited, String> {
    let (before, mut file) = (outline(scenario), AllocationFile::of(scenario)?);
    let (queue, above) = (find(&before, path)?, find(&before, parent)?);
    let entry = &before.queues[queue];
    if before.subtree(queue).contains(&above) {
        return Err("A queue can't be moved into itself.".to_owned());
    }
    if entry.parent != Some(above) {
        check_name(&before, above, &entry.name)?;
        let deepest = before.subtree(queue).map(|below| before.queues[below].depth).max().unwrap_or(0);
        check_depth(&before, above, deepest - entry.depth + 1)?;
    }
    let next = before.queues[above].children.iter().filter(|&&child| child != queue).nth(place);
    file.declare(Owner::Queue(path))?;
    let text = file.cut_queue(path)?;
    file.insert_queue(parent, next.map(|&next| before.queues[next].name.as_str()), &text)?;
    let new = format!("{parent}.{}", entry.name);
    let heir = rebase(first_leaf(&before, queue), path, &new).filter(|_| before.is_leaf(above));
    let mut notes = heir.as_ref().map_or(Ok(Vec::new()), |heir| hand_down(&mut file, parent, heir))?;
    let new_path = |old: &str| {
        if old == parent { heir.clone() } else { rebase(old, path, &new).filter(|new| new != old) }
    };
    notes.extend(follow(scenario, file, &new_path)?.notes(heir.as_deref()));
    Ok(Edited { path: new, notes })
}

fn check_depth(outline: &Outline, parent: usize, levels: usize) -> Result<(), String> {
    match outline.queues[parent].depth + levels > limits::QUEUE_DEPTH {
        true => Err(format!("Queues can be nested at most {} deep.", limits::QUEUE_DEPTH)),
        false => Ok(()),
    }
}

/// An empty scenario on the same version of Hadoop.
fn versioned(scenario: &Scenario) -> Scenario {
    let (hadoop_version, platform) = (scenario.hadoop_version.clone(), scenario.platform.clone());
    Scenario { hadoop_version, platform, ..Scenario::default() }
}

/// Moves what Hadoop refuses on a parent to the leaf that takes its apps, unless that has its own.
fn hand_down(file: &mut AllocationFile, parent: &str, leaf: &str) -> Result<Vec<String>, String> {
    let mut notes = Vec::new();
    for tag in ["maxAMShare", "schedulingPolicy"] {
        let value = file.get(Owner::Queue(parent), tag).map(str::to_owned);
        let Some(value) = value.filter(|value| tag == "maxAMShare" || value.eq_ignore_ascii_case("fifo"))
        else {
            continue;
        };
        file.set(Owner::Queue(parent), tag, None)?;
        if file.get(Owner::Queue(leaf), tag).is_none() {
            file.set(Owner::Queue(leaf), tag, Some(&value))?;
            notes.push(format!("{leaf} took over {tag}."));
        } else {
            notes.push(format!("Removed the {tag} {value} of {parent}, which Hadoop refuses on a parent."));
        }
    }
    Ok(notes)
}

/// What became of the apps whose queue has another path.
#[derive(Default)]
struct Followed {
    /// How many arrived at each path.
    arrived: BTreeMap<String, u64>,
    strayed: u64,
}

impl Followed {
    /// `heir` is the leaf that took over the apps of another.
    fn notes(&self, heir: Option<&str>) -> Vec<String> {
        let moved = heir
            .and_then(|heir| Some(format!("{} moved to {heir}.", plural(*self.arrived.get(heir)?, "app"))));
        let strayed = (self.strayed > 0)
            .then(|| format!("The placement rules send {} elsewhere.", plural(self.strayed, "app")));
        moved.into_iter().chain(strayed).collect()
    }
}

/// Stores the edited file, and points all that named a queue at its `new_path`.
fn follow(
    scenario: &mut Scenario,
    mut file: AllocationFile,
    new_path: &dyn Fn(&str) -> Option<String>,
) -> Result<Followed, String> {
    let redirect = |reference: &str| {
        let new = new_path(&from_root(reference)).filter(|_| !reference.is_empty())?;
        Some(if reference.starts_with("root.") { new } else { new["root.".len()..].to_owned() })
    };
    file.redirect_rules(&redirect)?;
    let before = config::load_in(scenario, &scenario.properties).config;
    scenario.fair_scheduler_xml = Some(file.into_text());
    let after = config::load_in(scenario, &scenario.properties).config;
    let mut followed = Followed::default();
    for app in &mut scenario.apps {
        let old = queue_of(before.as_ref(), app).and_then(|old| new_path(&old));
        // To Hadoop, "default" means "wherever the rules say".
        if let Some(new) = redirect(&app.queue).filter(|_| app.queue != "default") {
            app.queue = new;
        }
        let Some(wanted) = old else { continue };
        let arrives = |app: &App| queue_of(after.as_ref(), app).as_ref() == Some(&wanted);
        if !arrives(app) {
            let asked = std::mem::replace(&mut app.queue, wanted.clone());
            if !arrives(app) {
                app.queue = asked;
                followed.strayed += 1;
                continue;
            }
        }
        *followed.arrived.entry(wanted).or_default() += 1;
    }
    follow_in_settings(scenario, &redirect);
    Ok(followed)
}

/// Rewrites the keys, goals and assumptions that name a queue for which `redirect` gives another name.
pub fn follow_in_settings(scenario: &mut Scenario, redirect: &dyn Fn(&str) -> Option<String>) {
    fn rekey<V>(values: &mut BTreeMap<String, V>, new_key: &dyn Fn(&str) -> Option<String>) {
        let moves: Vec<_> = values.keys().filter_map(|key| Some((key.clone(), new_key(key)?))).collect();
        for (old, new) in moves {
            values.remove(&old).into_iter().for_each(|value| _ = values.entry(new.clone()).or_insert(value));
        }
    }
    let am_preemption = fair_key("am.preemption.");
    let new_name = |name: &str| match parse_name(name) {
        Some((Owner::Queue(path), tag)) => Some(setting_name(Owner::Queue(&redirect(path)?), tag)),
        _ => Some(am_preemption.clone() + &redirect(name.strip_prefix(&am_preemption)?)?),
    };
    rekey(&mut scenario.properties, &new_name);
    rekey(&mut scenario.replay, redirect);
    if let Some(plan) = &mut scenario.plan {
        rekey(&mut plan.growth, redirect);
        rekey(&mut plan.properties, &new_name);
        for goal in &mut plan.goals {
            goal.queue = redirect(&goal.queue).unwrap_or_else(|| goal.queue.clone());
        }
    }
}

/// Where the rules put an app. Without a configuration that loads, that is the queue which it names.
fn queue_of(config: Option<&Config>, app: &App) -> Option<String> {
    let Some((config, fair)) = config.and_then(|config| Some((config, config.fair.as_deref()?))) else {
        return Some(from_root(&app.queue));
    };
    let find = |path: &str| config.queues.iter().find(|queue| queue.path == path).map(|queue| &**queue);
    Placement { config, fair, user: &app.user, asked: &app.queue, find: &find }.queue().ok()
}
