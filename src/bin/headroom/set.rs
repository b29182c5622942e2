//! `headroom set`.

use std::path::PathBuf;

use headroom::editing::setting;
use headroom::scenario::Problem;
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
    settings: Vec<(String, String)>,
    /// Remove a setting, so that it has its default
    #[arg(long, value_name = "NAME", group = "edits")]
    remove: Vec<String>,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    // No field of a scenario has a hyphen in its name.
    if name.contains('-') && !name.contains('.') {
        return Err(
            "give the property's full key, such as yarn.scheduler.capacity.root.etl.user-limit-factor",
        );
    }
    Ok((name.to_owned(), value.to_owned()))
}

pub fn run(args: &Args) -> Outcome {
    let mut scenario = io::read_scenario(&args.file)?;
    let fail = |problems: &[Problem]| io::fail(&args.file, problems);
    for name in &args.remove {
        if setting::get(&scenario, name).is_none() {
            let place = headroom::scenario::setting::place(name);
            return Err(fail(&[Problem::error(place, "it is not set, so it cannot be removed")]));
        }
        setting::set(&mut scenario, name, &Value::Null).map_err(|problem| fail(&[problem]))?;
    }
    for (name, value) in &args.settings {
        setting::set(&mut scenario, name, &value.as_str().into()).map_err(|problem| fail(&[problem]))?;
    }
    let json = scenario.to_json();
    start(&args.file, scenario.into()).map_err(|problems| fail(&problems))?;
    io::print(|out| out.write_all(json.as_bytes()))
}
