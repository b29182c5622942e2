//! What the subcommands share: reading files, reporting problems, printing, and the exit status.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use headroom::scenario::{Place, Problem, Scenario, Severity, limits};

use crate::print::printable;

/// The exit status that shells give to a command that Ctrl-C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;

/// How a subcommand ends.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a subcommand stopped early.
pub enum Failure {
    /// Bad input or a refused configuration, which has been reported.
    BadInput,
    /// A goal is missed.
    GoalMissed,
    /// Ctrl-C cut it short, and it has printed what it had.
    Interrupted,
    /// Standard output could not be written.
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    pub fn exit_code(self) -> ExitCode {
        match self {
            Self::BadInput => ExitCode::from(1),
            Self::GoalMissed => ExitCode::from(3),
            Self::Interrupted => ExitCode::from(INTERRUPTED_STATUS),
            // The reader has all that it wants, as in `headroom run FILE | head`.
            Self::Output(error) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
            Self::Output(error) => {
                let _ = writeln!(io::stderr(), "error: cannot write the output: {error}");
                ExitCode::from(1)
            }
        }
    }
}

/// Reads a scenario file, or standard input for `-`. It is within the limits, but not yet validated.
pub fn read_scenario(file: &Path) -> Outcome<Scenario> {
    Scenario::from_json(&read(file)?).map_err(|problem| fail(file, &[problem]))
}

/// Reads a file, or standard input for `-`, unless it is over the limit.
pub fn read(file: &Path) -> Outcome<Vec<u8>> {
    read_within_limit(file).map_err(|problem| fail(file, &[problem]))
}

fn read_within_limit(file: &Path) -> Result<Vec<u8>, Problem> {
    let unreadable = |error| Problem::error(Place::Whole, format!("cannot be read: {error}"));
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if is_stdin(file) {
        Box::new(io::stdin())
    } else {
        let opened = File::open(file).map_err(unreadable)?;
        let size = opened.metadata().map_err(unreadable)?.len();
        limits::check_file(size)?;
        bytes.reserve(size as usize + 1);
        Box::new(opened)
    };
    // A pipe has no size to ask for.
    source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    limits::check_file(bytes.len() as u64)?;
    Ok(bytes)
}

/// Reports a file's problems, and fails if one of them stops a run.
pub fn check(file: &Path, problems: &[Problem]) -> Outcome {
    report(file, problems);
    if problems.iter().any(Problem::stops_run) { Err(Failure::BadInput) } else { Ok(()) }
}

/// Reports the problems that make a file unusable.
pub fn fail(file: &Path, problems: &[Problem]) -> Failure {
    report(file, problems);
    Failure::BadInput
}

/// Prints a file's problems on standard error.
pub fn report(file: &Path, problems: &[Problem]) {
    let name = if is_stdin(file) { "standard input".into() } else { file.to_string_lossy() };
    let mut errors = BufWriter::new(io::stderr().lock());
    for problem in problems {
        let kind = match problem.severity {
            Severity::Error => "error",
            Severity::Refused => "refused",
            Severity::Warning => "warning",
            Severity::NotSimulated => "not simulated",
            Severity::Note => "note",
        };
        let lines = Vec::from_iter(problem.to_string().lines().map(printable));
        // If standard error is closed, there is nowhere left to say so.
        let _ = writeln!(errors, "{name}: {kind}: {}", lines.join("\n"));
    }
}

/// Prints on standard output. Unlike `println!`, it does not panic when the pipe is closed.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

fn is_stdin(file: &Path) -> bool {
    file == Path::new("-")
}
