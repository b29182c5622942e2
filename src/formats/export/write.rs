//! Writes each format, or says why it would lose something.

use super::allocations;
use super::api::{self, Direction};
use super::changes::{Changes, changed_keys, imported_values};
use super::files::{self, Sections};
use super::format::Format;
use super::frameworks;
use super::nodes::node_changes;
use super::output::Export;
use super::patch;
use super::settings::Settings;
use crate::formats::privacy::HIDDEN;
use crate::platform;
use crate::scenario::units::plural;
use crate::scenario::{
    FAIR_FILE, Place, Problem, PropertyEdits, Scenario, SettingsFile, Severity, apply_edits,
};

/// Fails with the reason, if the export would not load or would erase settings on the cluster.
pub fn export(scenario: &Scenario, format: Format) -> Result<Export, Problem> {
    if format == Format::Jobs {
        return super::jobs::write(scenario);
    }
    allocations::check_scheduler(scenario, format)?;
    let (mut problems, mut steps) = (Vec::new(), Vec::new());
    let settings = Settings::new(scenario, &mut problems)?;
    if let Some(cause) = needs_original(scenario, format) {
        let advice = "Patch your own file with --into, or export only the changes";
        return Err(Problem::error(Place::Whole, format!("{cause}. {advice}")));
    }
    let finals = &settings.origins.finals;
    let whole = || sections(&settings, format);
    let text = match format {
        Format::Changes => Changes::new(&settings)?.diff(),
        Format::SchedulerConf | Format::SchedulerConfRollback => {
            let direction =
                if format == Format::SchedulerConf { Direction::Apply } else { Direction::RollBack };
            steps = api::steps(&settings, direction, &mut problems)?;
            steps.iter().find(|step| step.is_main).and_then(|step| step.body.clone()).unwrap_or_default()
        }
        Format::CapacityScheduler | Format::YarnSite | Format::ResourceTypes => {
            let comment = "Only the scheduler's keys: merge them into the cluster's yarn-site.xml.";
            let properties = whole().into_values().next().unwrap_or_default();
            files::xml(&properties, finals, (format == Format::YarnSite).then_some(comment))
        }
        Format::FairScheduler => allocations::whole(scenario)?,
        Format::Ambari => files::ambari(&whole(), finals, &scenario.node_groups),
        Format::Emr => files::emr(&whole()),
        Format::Dataproc => files::dataproc(&whole()),
        Format::Jobs => unreachable!("it has no settings, and is written above"),
    };
    problems.extend(notes(&settings, format, false));
    let is_explained = format == Format::Changes || problems.iter().any(|note| note.message.contains(HIDDEN));
    if text.contains(HIDDEN) && !is_explained {
        let message = format!(
            "{HIDDEN} stands for a host name or a secret that was kept out of a link. Write it back in."
        );
        problems.push(Problem::new(Severity::Warning, Place::Whole, message));
    }
    Ok(Export { text, problems, steps })
}

/// The user's own file, with the changes since the import made in it and all else as it was.
pub fn export_into(scenario: &Scenario, format: Format, original: &[u8]) -> Result<Export, Problem> {
    export_into_with(scenario, format, original, &patch::dataproc_sections)
}

/// As [`export_into`], for the page, which leaves Dataproc's notations to a worker so that it need not load them.
pub fn export_into_with(
    scenario: &Scenario,
    format: Format,
    original: &[u8],
    read_dataproc: &dyn Fn(&[u8]) -> Result<files::Sections, Problem>,
) -> Result<Export, Problem> {
    if format == Format::Jobs {
        return Err(Problem::error(Place::Whole, "a table of jobs is written whole, and not into a file"));
    }
    allocations::check_scheduler(scenario, format)?;
    let mut problems = Vec::new();
    let settings = Settings::new(scenario, &mut problems)?;
    if format == Format::FairScheduler {
        let text = allocations::patch(scenario, original, &mut problems)?;
        problems.extend(notes(&settings, format, true));
        return Ok(Export { text, problems, steps: Vec::new() });
    }
    let (before, after) = (imported_values(&settings)?, &settings.properties);
    let mut edits: PropertyEdits =
        changed_keys(&before, after).map(|key| (key.clone(), after.get(key).cloned())).collect();
    edits.extend(node_changes(scenario).common);
    let mut by_section = patch::Edits::new();
    for (key, value) in edits {
        if let Some(section) = section_of(&settings, format, &key) {
            by_section.entry(section.to_owned()).or_default().insert(key, value);
        }
    }
    for (section, key, [_, after]) in
        frameworks::changes(scenario).into_iter().filter(|_| format.is_of_cloud())
    {
        by_section.entry(section).or_default().insert(key, after);
    }
    let text = patch::patch(&settings, format, original, read_dataproc, by_section, &mut problems)?;
    problems.extend(notes(&settings, format, true));
    Ok(Export { text, problems, steps: Vec::new() })
}

/// What differs from the import.
pub fn changes(scenario: &Scenario) -> Result<Changes, Problem> {
    Changes::new(&Settings::new(scenario, &mut Vec::new())?)
}

/// Why a whole file of this format would lose settings, if it would. Then only the user's own can be patched.
pub fn needs_original(scenario: &Scenario, format: Format) -> Option<String> {
    let imported = scenario.imported.as_ref().filter(|_| !format.is_of_changes())?;
    if imported.partial {
        let cause = "the import was partial: a scheduler reply shows no mappings or ACLs, and a whole file would erase them";
        return Some(cause.to_owned());
    }
    if format == Format::FairScheduler {
        let cause = "a whole file would lose the hosts or secrets that the import kept out of links";
        let has_hidden = scenario.fair_scheduler_xml.as_ref().is_some_and(|text| text.contains(HIDDEN));
        return (has_hidden && imported.origins.left_out.contains_key(FAIR_FILE)).then(|| cause.to_owned());
    }
    // An export of yarn-site is merged into the cluster's, but the others take the place of what was there.
    let is_replaced = |name: &str| match format {
        Format::YarnSite => false,
        Format::ResourceTypes => name == SettingsFile::ResourceTypes.name(),
        Format::Emr | Format::Dataproc if imported.origins.one_list => true,
        _ => name == SettingsFile::CapacityScheduler.name(),
    };
    let lost = imported.origins.left_out.iter().filter(|(name, _)| is_replaced(name));
    let lost: Vec<_> = lost.map(|(name, count)| format!("{} of {name}", plural(*count, "setting"))).collect();
    let hides_host = |(key, value): (&String, &String)| {
        value.contains(HIDDEN) && format.file().is_none_or(|file| file == imported.origins.file_of(key))
    };
    let lost = match lost.as_slice() {
        // After a migration, there is no file of the user's to patch.
        [] if format == Format::CapacityScheduler && allocations::changes_scheduler(scenario) => return None,
        [] if scenario.properties.iter().any(hides_host) => "the hosts of Kerberos principals".to_owned(),
        [] => return None,
        _ => lost.join(", "),
    };
    Some(format!(
        "a whole file would lose what the import kept out of links, since it may be private: {lost}"
    ))
}

/// The section of this format that a key goes to, unless the format has no place for it.
fn section_of(settings: &Settings, format: Format, key: &str) -> Option<&'static str> {
    let file = match (settings.origins.file_of(key), format) {
        // The clouds' lists have no section for it, and Hadoop reads its keys from yarn-site.xml too.
        (SettingsFile::ResourceTypes, Format::Emr | Format::Dataproc) => SettingsFile::YarnSite,
        (file, _) => file,
    };
    format.file().is_none_or(|own| own == file).then(|| file.name())
}

fn sections(settings: &Settings, format: Format) -> Sections {
    let mut properties = settings.as_written();
    apply_edits(&mut properties, &node_changes(settings.scenario).common);
    let mut sections = Sections::new();
    for (key, value) in properties {
        if let Some(section) = section_of(settings, format, &key) {
            sections.entry(section.to_owned()).or_default().insert(key, value);
        }
    }
    if format.is_of_cloud() {
        let [frameworks, _] = frameworks::now_and_imported(settings.scenario);
        sections.extend(frameworks);
        settings.drop_platform_defaults(&mut sections);
    }
    sections
}

/// What the scenario has and this export has no place for.
fn notes(settings: &Settings, format: Format, is_patch: bool) -> Vec<Problem> {
    let (scenario, mut notes) =
        (settings.scenario, Vec::from_iter(allocations::note(settings.scenario, format)));
    let mut say = |severity, message: String| notes.push(Problem::new(severity, Place::Whole, message));
    if !scenario.changes.is_empty() {
        let note = "These are the settings at second 0, without the changes that are made during the run.";
        say(Severity::Note, note.to_owned());
    }
    if scenario.node_groups.iter().any(|pool| !pool.label.is_empty())
        && !platform::properties(scenario).contains_key("yarn.node-labels.enabled")
    {
        let note = "Pools have labels. The cluster needs yarn.node-labels.enabled, and its nodes labelled with yarn rmadmin.";
        say(Severity::Note, note.to_owned());
    }
    if format.is_of_changes() {
        return notes;
    } else if format == Format::CapacityScheduler && settings.origins.one_list && !is_patch {
        let note = "It has only what you set. The cluster's own file has the platform's defaults too, so patch that one.";
        say(Severity::Warning, note.to_owned());
    }
    for file in SettingsFile::ALL.into_iter().filter(|file| format.file().is_some_and(|own| own != *file)) {
        let mut keys = settings.properties.keys().filter(|key| settings.origins.file_of(key) == file);
        if !is_patch && keys.next().is_some() {
            say(Severity::Note, format!("Some settings are in {}.xml.", file.name()));
        }
    }
    if scenario.imported.is_none()
        && format != Format::Ambari
        && format != Format::CapacityScheduler
        && scenario.node_groups.iter().any(|pool| !pool.properties.is_empty())
    {
        say(
            Severity::Note,
            "Pools' own NodeManager settings are not in it; an Ambari blueprint has them.".to_owned(),
        );
    }
    let Ok(changes) = Changes::new(settings) else { return notes };
    let (common, has_pools) = (node_changes(scenario).common, format == Format::Ambari && !is_patch);
    // After a migration, all of that file is new, and one note has told of it.
    let is_told = format == Format::YarnSite && !is_patch && allocations::changes_scheduler(scenario);
    let new_file = SettingsFile::CapacityScheduler.name();
    for change in changes.settings.iter().filter(|change| !(is_told && change.file == new_file)) {
        let is_for_all = change.pool.is_none() || common.contains_key(&change.key);
        let is_of_yarn = SettingsFile::ALL.iter().any(|file| file.name() == change.file);
        let has_section = match format.file() {
            Some(file) => file.name() == change.file,
            None if format == Format::FairScheduler || change.file == FAIR_FILE => {
                format == Format::FairScheduler && change.file == FAIR_FILE
            }
            None => is_of_yarn || format.is_of_cloud(),
        };
        if !(has_section && (is_for_all || has_pools)) {
            let value =
                change.after.as_ref().map_or("is removed".to_owned(), |value| format!("becomes {value}"));
            say(
                Severity::Warning,
                format!("Not in this file: {} {value}, in {}.", change.key, change.place()),
            );
        }
    }
    for change in changes.nodes.iter().filter(|_| !has_pools) {
        say(Severity::Warning, format!("Not in this file: {change}"));
    }
    if format != Format::Dataproc && format.file().is_none_or(|file| file == SettingsFile::CapacityScheduler)
    {
        let conditions = changes.conditions.into_iter().filter(|condition| !condition.contains(HIDDEN));
        conditions.for_each(|condition| say(Severity::Warning, format!("On a running cluster: {condition}")));
    }
    notes
}
