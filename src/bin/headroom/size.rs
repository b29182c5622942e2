//! `headroom size`.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use headroom::analysis::accuracy::Accuracy;
use headroom::analysis::plan::sizing::{Offer, Sizer};
use headroom::analysis::plan::study::Method;
use headroom::editing::Quantity;
use headroom::report::{sizing_command, sizing_section};
use headroom::scenario::{Scenario, Seconds, Work, limits};
use serde::Serialize;

use crate::import::{self, Imported, run_time};
use crate::io::{self, Failure, Outcome};
use crate::machines::apply_prices;
use crate::print::{write_accuracy, write_json};
use crate::progress::{check_interrupted, is_interrupted};
use crate::study::{finish, refuse, write_section};

/// Find the cheapest machines and executors that finish one Spark job in time
///
/// The files are read as `import` reads them: an event log, or a spark-submit line with --takes, and any of the cluster's.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    import: import::Args,
    /// The longest time from the job's submission to its end, such as 30m
    #[arg(long, value_name = "TIME", value_parser = run_time)]
    within: Seconds,
    /// The job, if the files have several
    #[arg(long, value_name = "NAME")]
    app: Option<String>,
    /// The instance types to compare. By default, the c, m and r types of today's generation, or of the fifth
    #[arg(long, value_name = "TYPE,...", value_delimiter = ',')]
    types: Vec<String>,
    /// A CSV file of your own prices for an hour: type, price and, if wanted, the service's fee
    #[arg(long, value_name = "FILE")]
    prices: Option<PathBuf>,
    /// How long the machines are paid for before the job can be submitted. By default 7m on EMR, 2m on Dataproc, and else 5m
    #[arg(long, value_name = "TIME", value_parser = startup)]
    startup: Option<Seconds>,
    /// How much less a spot node costs, by default 60. With 0, none is tried
    #[arg(long, value_name = "PERCENT")]
    spot_discount: Option<f64>,
    /// How often each spot node is interrupted, by default 0.05 times an hour
    #[arg(long, value_name = "RATE")]
    spot_losses: Option<f64>,
    /// Print JSON, with each plan's scenario
    #[arg(long)]
    json: bool,
    /// The threads to run on, by default one for each core. The answer is the same on any number
    #[arg(long)]
    threads: Option<NonZero<u8>>,
}

fn startup(text: &str) -> Result<Seconds, String> {
    Quantity::whole("s").range(0.0, limits::DURATION_S.into()).read(text).map(|seconds| seconds as Seconds)
}

/// What `--json` prints. Fields may be added, but none is ever renamed or removed.
#[derive(Serialize)]
struct Answer<'a> {
    summary: &'a str,
    proved: bool,
    interrupted: bool,
    startup_s: Seconds,
    plans: Vec<PlanReport>,
    assumed: &'a [String],
    accuracy: &'a Accuracy,
}

#[derive(Serialize)]
struct PlanReport {
    cost_per_run: f64,
    run_s: Seconds,
    instance_type: Option<String>,
    nodes: u32,
    spot_nodes: u32,
    executors: u32,
    command: String,
    scenario: Scenario,
}

pub fn run(args: &Args) -> Outcome {
    let Imported { scenario: mut today, other_words, is_refused } = import::read(&args.import)?;
    if is_refused {
        return Err(Failure::BadInput);
    }
    apply_prices(args.prices.as_deref(), &mut today)?;
    let plan = today.plan.get_or_insert_default();
    if !args.types.is_empty() {
        plan.compare_types.clone_from(&args.types);
    }
    let size = plan.size.get_or_insert_default();
    size.within_s = args.within;
    args.app.iter().for_each(|name| size.app.clone_from(name));
    size.startup_s = args.startup.or(size.startup_s);
    size.spot_discount_percent = args.spot_discount.or(size.spot_discount_percent);
    size.spot_losses_per_hour = args.spot_losses.or(size.spot_losses_per_hour);
    let refuse = |cause| refuse(Path::new("size"), cause);
    let sizer = Arc::new(Sizer::new(Arc::new(today)).map_err(refuse)?);
    let (name, words) = (&sizer.job.app.name, other_words.get(&sizer.job.app.name).map(Vec::as_slice));
    if sizer.job.app.work == Work::Assumed && words.is_some() {
        return Err(refuse(format!(
            "the files do not say how long {name} takes today; give --takes, or its event log"
        )));
    }
    let study = finish(sizer.clone(), args.threads);
    let offers = sizer.offers(&mut study.results());
    let section = sizing_section(&sizer, &offers, words).as_far_as(&study);
    let accuracy = Accuracy::of(&sizer.today, None);
    let plan = |offer: &Offer| PlanReport {
        cost_per_run: (offer.cost_per_run * 1e6).round() / 1e6,
        run_s: offer.run_s,
        instance_type: sizer.machine(offer.rental).instance_type.clone(),
        nodes: offer.rental.nodes,
        spot_nodes: if offer.rental.has_spot { offer.rental.nodes - 1 } else { 0 },
        executors: sizer.executors(offer.rental),
        command: sizing_command(&sizer, offer, words),
        scenario: sizer.scenario(&offer.tried.candidate),
    };
    let answer = Answer {
        summary: &section.headline,
        proved: offers.is_proved,
        interrupted: is_interrupted(),
        startup_s: sizer.terms.startup_s,
        plans: offers.plans.iter().map(plan).collect(),
        assumed: &section.assumed,
        accuracy: &accuracy,
    };
    io::print(|out| {
        if args.json {
            write_json(out, &answer)
        } else {
            write_section(out, &section).and_then(|()| write_accuracy(out, &accuracy))
        }
    })?;
    check_interrupted()?;
    if offers.plans.is_empty() { Err(Failure::GoalMissed) } else { Ok(()) }
}
