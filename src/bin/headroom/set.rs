//! `headroom set`.

use std::path::PathBuf;

use headroom::analysis::fixes::is_setting;
use headroom::editing::allocations::{Owner, outline, parse_name};
use headroom::editing::setting;
use headroom::scenario::binding::{Step, is_unbound, steps};
use headroom::scenario::setting::place;
use headroom::scenario::{Problem, Scenario, Severity};
use serde_json::Value;

use crate::io::{self, Outcome};
use crate::run::start;

/// Print a scenario with some settings changed, such as those of a fix
///
/// It takes the lines that `headroom why` prints under a fix. The file itself is not modified.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("edits").required(true).multiple(true))]
pub struct Args {
    /// A scenario file, or `-` for standard input
    file: PathBuf,
    /// A Hadoop property, a setting of the allocation file such as fair_scheduler_xml.root.etl.weight=3, or a field of the scenario such as node_groups[0].count=12
    #[arg(value_name = "NAME=VALUE", value_parser = name_and_value, group = "edits")]
    settings: Vec<(String, Option<String>)>,
    /// Remove a setting, so that it has its default
    #[arg(long, value_name = "NAME", group = "edits")]
    remove: Vec<String>,
}

/// Takes a line as `why` prints it, with its indentation. The spaces in a value matter in an ACL, so they stay.
fn name_and_value(text: &str) -> Result<(String, Option<String>), &'static str> {
    let line = text.trim_start().trim_end_matches(['\r', '\n']);
    let (name, value) = match line.split_once('=') {
        Some((name, value)) => (name.trim(), Some(value.to_owned())),
        None => (line.strip_prefix("remove ").unwrap_or_default().trim(), None),
    };
    if name.is_empty() {
        return Err("expected NAME=VALUE");
    }
    // No field of a scenario has a hyphen in its name.
    if name.contains('-') && !name.contains('.') || name.starts_with("root.") {
        return Err(
            "give the property's full key, such as yarn.scheduler.capacity.root.etl.user-limit-factor",
        );
    }
    Ok((name.to_owned(), value))
}

pub fn run(args: &Args) -> Outcome {
    let mut scenario = io::read_scenario(&args.file)?;
    let fail = |problems: &[Problem]| io::fail(&args.file, problems);
    let removals = args.remove.iter().map(|name| (name, None));
    for (name, value) in removals.chain(args.settings.iter().map(|(name, value)| (name, value.as_deref()))) {
        if let Some(cause) = refusal(&scenario, name, value.is_none()) {
            return Err(fail(&[Problem::error(place(name), cause)]));
        }
        if let Some((Owner::Queue(path), _)) = parse_name(name)
            && outline(&scenario).find(path).is_none()
        {
            let message = format!("{path} is not in the allocation file, so it is added");
            io::report(&args.file, &[Problem::new(Severity::Warning, place(name), message)]);
        }
        setting::set(&mut scenario, name, &value.map_or(Value::Null, Value::from))
            .map_err(|problem| fail(&[problem]))?;
    }
    let json = scenario.to_json();
    start(&args.file, scenario.into()).map_err(|problems| fail(&problems))?;
    io::print(|out| out.write_all(json.as_bytes()))
}

/// Why `name` cannot be set or removed, where an attempt would do nothing or would blame something else.
fn refusal(scenario: &Scenario, name: &str, removes: bool) -> Option<String> {
    if !is_setting(name) {
        if let Some(key) = name.strip_prefix("properties.").filter(|key| is_setting(key)) {
            return Some(format!("name a property by its key alone, as {key}"));
        }
        let is_whole = matches!(steps(name)[..], [Step::Key("apps" | "node_groups"), Step::Index(_)]);
        if is_unbound(name) || is_whole && removes {
            return Some("this command cannot change it; edit the file".to_owned());
        }
        let mut items = name.match_indices("].").map(|(at, _)| &name[..=at]);
        if let Some(item) = items.find(|item| setting::get(scenario, item).is_none()) {
            return Some(format!("the scenario has no {item}"));
        }
    }
    (removes && setting::get(scenario, name).is_none())
        .then(|| "it is not set, so it cannot be removed".to_owned())
}
