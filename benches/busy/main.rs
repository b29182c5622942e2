//! Measures Headroom against Hadoop on a busy cluster, and against itself on larger and longer ones.

mod engines;
mod workload;

use std::fs;
use std::path::PathBuf;

use clap::Parser;

use engines::{Fallible, Hadoop};

/// Nodes, and how often Hadoop runs on them.
const AGAINST_HADOOP: [(u32, usize); 2] = [(100, 3), (1000, 1)];
/// Pairs of nodes and seconds, the second with ten times the work of the first.
const TENFOLD: [[(u32, u32); 2]; 4] = [
    [(100, 600), (1000, 600)],
    [(1000, 600), (10_000, 600)],
    [(100, 600), (100, 6000)],
    [(1000, 600), (1000, 6000)],
];

#[derive(Parser)]
struct Args {
    /// Only write the scenario to this file
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    /// The nodes of the scenario that is written
    #[arg(long, default_value_t = 100, requires = "write", value_parser = clap::value_parser!(u32).range(1..))]
    nodes: u32,
    /// The seconds of the scenario that is written
    #[arg(long, default_value_t = 600, requires = "write")]
    seconds: u32,
    /// The seed of the workload
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Measure only how Headroom scales, which needs no Java
    #[arg(long)]
    no_hadoop: bool,
    /// Passed by `cargo bench`, and not by `cargo test --benches`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Fallible<()> {
    let args = Args::parse();
    if let Some(file) = &args.write {
        return Ok(fs::write(
            file,
            serde_json::to_vec(&workload::busy_cluster(args.nodes, args.seconds, args.seed))?,
        )?);
    }
    if args.bench {
        scaling(args.seed)?;
    }
    if args.bench && !args.no_hadoop {
        against_hadoop(args.seed)?;
    }
    Ok(())
}

/// Writes a scenario into the build folder, where its logs stay too, for a look at any difference.
fn scenario_file((nodes, seconds): (u32, u32), seed: u64) -> Fallible<PathBuf> {
    let file = PathBuf::from(format!("{}/busy-{nodes}-{seconds}.json", env!("CARGO_TARGET_TMPDIR")));
    fs::write(&file, serde_json::to_vec(&workload::busy_cluster(nodes, seconds, seed))?)?;
    Ok(file)
}

fn scaling(seed: u64) -> Fallible<()> {
    println!("| From | To | Before | After | Ratio |\n| --- | --- | ---: | ---: | ---: |");
    for [from, to] in TENFOLD {
        let timed = engines::headroom(&[scenario_file(from, seed)?, scenario_file(to, seed)?])?;
        let (before_ms, after_ms) = (timed[0].time_ms, timed[1].time_ms);
        let [from, to] = [from, to].map(|(nodes, seconds)| format!("{nodes} nodes, {seconds} s"));
        println!("| {from} | {to} | {before_ms:.1} ms | {after_ms:.1} ms | {:.1} |", after_ms / before_ms);
    }
    Ok(())
}

fn against_hadoop(seed: u64) -> Fallible<()> {
    // Headroom goes first, since a JVM keeps compiling and collecting for a while after its own run.
    let files = AGAINST_HADOOP.iter().map(|&(nodes, _)| scenario_file((nodes, 600), seed));
    let files = files.collect::<Fallible<Vec<_>>>()?;
    let timed = engines::headroom(&files)?;
    let mut hadoop = Hadoop::start()?;
    // These runs only warm the JVM.
    hadoop.run(&files[0], 0, 3)?;
    println!("\n| Nodes | Decisions | Hadoop | Headroom | Times faster | Logs |");
    println!("| ---: | ---: | ---: | ---: | ---: | --- |");
    let mut all_agree = true;
    for ((nodes, hadoop_runs), (ours, file)) in AGAINST_HADOOP.into_iter().zip(timed.into_iter().zip(files)) {
        let theirs = hadoop.run(&file, 0, hadoop_runs)?;
        let logs = if ours.log == theirs.log {
            "identical"
        } else if hadoop.run(&file, 38, 1)?.log != theirs.log {
            "Hadoop's changes with the salt"
        } else {
            all_agree = false;
            "DIFFERENT"
        };
        let (decisions, ratio) = (theirs.log.lines().count() - 1, theirs.time_ms / ours.time_ms);
        println!(
            "| {nodes} | {decisions} | {:.0} ms | {:.1} ms | {ratio:.0} | {logs} |",
            theirs.time_ms, ours.time_ms
        );
    }
    if all_agree { Ok(()) } else { Err(format!("the logs in {} differ", env!("CARGO_TARGET_TMPDIR")).into()) }
}
