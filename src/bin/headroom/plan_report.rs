//! `headroom report`.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use headroom::formats::public_link;
use headroom::report::Topic;
use headroom::report::html::{self, Reopen};
use headroom::scenario::Scenario;
use headroom::scenario::link::{Asked, Link};
use headroom::sim;

use crate::io::{self, Outcome};
use crate::machines::apply_prices;
use crate::progress::check_interrupted;
use crate::question_flags;
use crate::study::{finish, refuse, suggest_goals};

/// Print the answers to the planner's questions as one page of HTML
#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, or `-` for standard input
    file: PathBuf,
    /// The questions, in the order of their answers. By default, each team's cost and those that the flags or the scenario's plan ask
    #[arg(long, value_name = "QUESTION,...", value_delimiter = ',')]
    ask: Vec<Topic>,
    #[command(flatten)]
    questions: question_flags::Args,
    /// The address of Headroom's page, for the link that reopens the report
    #[arg(long, value_name = "URL", value_parser = address)]
    page: Option<String>,
    /// A CSV file of your own prices for an hour: type, price and, if wanted, the service's fee
    #[arg(long, value_name = "FILE")]
    prices: Option<PathBuf>,
    /// The threads to run on, by default one for each core. The answers are the same on any number
    #[arg(long)]
    threads: Option<NonZero<u8>>,
}

fn address(text: &str) -> Result<String, &'static str> {
    let is_address =
        ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme)) && !text.contains('#');
    is_address
        .then(|| text.to_owned())
        .ok_or("expected an address that starts with https:// or http://, without a #")
}

fn asked_by(scenario: &Scenario) -> Vec<Topic> {
    let plan = scenario.plan.clone().unwrap_or_default();
    let topics = [
        (Topic::Drop, plan.drop.is_some()),
        (Topic::Queues, plan.tune_queues),
        (Topic::Forecast, plan.forecast.is_some()),
        (Topic::Size, plan.size.is_some()),
        (Topic::Chance, plan.trials.is_some()),
        (Topic::Late, !plan.late_app.is_empty()),
        (Topic::Costs, true),
    ];
    topics.into_iter().filter(|topic| topic.1).map(|topic| topic.0).collect()
}

pub fn run(args: &Args) -> Outcome {
    let (file, mut today) = (&args.file, io::read_scenario(&args.file)?);
    apply_prices(args.prices.as_deref(), &mut today)?;
    io::check(file, &sim::check(&today).problems)?;
    args.questions.apply(&mut today).map_err(|cause| refuse(file, cause))?;
    let topics = if args.ask.is_empty() { asked_by(&today) } else { args.ask.clone() };
    if topics.iter().any(|topic| topic.needs_goals()) {
        suggest_goals(file, &mut today);
    }
    let today = Arc::new(today);
    let answerers: Result<Vec<_>, _> = topics.iter().map(|topic| topic.answerer(today.clone())).collect();
    let answerers = answerers.map_err(|cause| refuse(file, cause))?;
    let sections: Vec<_> =
        answerers.iter().map(|answerer| answerer.section(&finish(answerer.clone(), args.threads))).collect();
    let mut link = Link::from(today.with_lesson(None));
    link.view.shows_planner = true;
    link.view.question =
        Some(Asked::report(topics.iter().map(|topic| Asked::of_kind(topic.name())).collect()));
    let reopen = match (public_link::encode(&link), &args.page) {
        (Ok(fragment), Some(page)) => Reopen::Address([&page[..], &fragment].concat()),
        (Ok(fragment), None) => Reopen::Fragment(fragment),
        (Err(problem), _) => Reopen::Not(problem.message),
    };
    let report = html::report(&today, &Vec::from_iter(&sections), &reopen);
    io::print(|out| out.write_all(html::document(&report).as_bytes()))?;
    check_interrupted()
}
