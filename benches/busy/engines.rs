//! Times a scenario file on Headroom and on Hadoop.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

pub type Fallible<T> = Result<T, Box<dyn Error>>;

/// A decision log, and the median time of the runs that made it.
pub struct Timed {
    pub log: String,
    pub time_ms: f64,
}

/// Times the whole `headroom run --decisions` process: start, reading, the run and writing the log.
pub fn headroom(scenario: &Path, runs: usize) -> Fallible<Timed> {
    let log = scenario.with_extension("headroom.csv");
    median_of(runs, &log, || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_headroom"));
        command.arg("run").arg(scenario).arg("--decisions").stdout(File::create(&log)?);
        let start = Instant::now();
        let status = command.status()?;
        let time_ms = start.elapsed().as_secs_f64() * 1000.0;
        if status.success() { Ok(time_ms) } else { Err(format!("headroom ended with {status}").into()) }
    })
}

/// The conformance harness, in one JVM that stays warm.
pub struct Hadoop(Child);

impl Hadoop {
    pub fn start() -> Fallible<Self> {
        let harness = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hadoop/decide");
        Ok(Self(Command::new(harness).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?))
    }

    /// Times the simulated seconds alone: neither the JVM's start nor the ResourceManager's.
    pub fn run(&mut self, scenario: &Path, salt: u32, runs: usize) -> Fallible<Timed> {
        let log = scenario.with_extension("hadoop.csv");
        let jobs = self.0.stdin.as_mut().expect("it was piped");
        let mut answers = BufReader::new(self.0.stdout.as_mut().expect("it was piped"));
        median_of(runs, &log, || {
            writeln!(jobs, "{salt}\t{}\t{}", scenario.display(), log.display())?;
            let mut answer = String::new();
            answers.read_line(&mut answer)?;
            match answer.split('\t').collect::<Vec<_>>()[..] {
                ["ok", time_ms, _] => Ok(time_ms.parse()?),
                _ => Err(format!("the harness failed: {answer}").into()),
            }
        })
    }
}

impl Drop for Hadoop {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.0.wait();
    }
}

fn median_of(runs: usize, log: &Path, mut run: impl FnMut() -> Fallible<f64>) -> Fallible<Timed> {
    let mut times_ms = (0..runs).map(|_| run()).collect::<Fallible<Vec<_>>>()?;
    times_ms.sort_by(f64::total_cmp);
    Ok(Timed { log: fs::read_to_string(log)?, time_ms: times_ms[runs / 2] })
}
