//! `spark-submit` lines and `spark-defaults.conf`, which give an app's requests but not its work.

use super::part::Part;
use super::remark::some_of;
use super::spark_settings::{self, Kept};
use super::submission::Submission;
use crate::formats::privacy;
use crate::formats::syntax::fault;
use crate::formats::syntax::shell::{self, Word};
use crate::formats::syntax::variables::{Variables, unknown_in};
use crate::scenario::units::plural;
use crate::scenario::{App, Problem, Properties, Spark};
use crate::workload::spark::{self, key};

pub(super) const DEFAULTS_FORMAT: &str = "spark-defaults.conf";
pub(super) const QUEUE_KEY: &str = "spark.yarn.queue";
const NAME_KEY: &str = "spark.app.name";
const MOST_COMMANDS: usize = 100;

/// The options that stand for a key, and win over `--conf`. Agrees with Spark's `SparkSubmitOptionParser`.
const KEYS: [(&str, &str); 9] = [
    ("--master", "spark.master"),
    ("--deploy-mode", key::DEPLOY_MODE),
    ("--name", NAME_KEY),
    ("--queue", QUEUE_KEY),
    ("--num-executors", key::INSTANCES),
    ("--executor-cores", key::EXECUTOR_CORES),
    ("--executor-memory", key::EXECUTOR_MEMORY),
    ("--driver-memory", key::DRIVER_MEMORY),
    ("--driver-cores", key::DRIVER_CORES),
];
const SWITCHES: [&str; 4] = ["--verbose", "-v", "--supervise", "--load-spark-defaults"];
const OTHER_OPTIONS: [&str; 15] = [
    "--jars",
    "--packages",
    "--exclude-packages",
    "--repositories",
    "--py-files",
    "--files",
    "--archives",
    "--driver-java-options",
    "--driver-library-path",
    "--driver-class-path",
    "--principal",
    "--keytab",
    "--total-executor-cores",
    "--remote",
    "--extra-properties-file",
];

/// Tells whether the text is one of the two.
pub fn read(text: &str, part: &mut Part) -> Result<bool, Problem> {
    if !text.contains("-submit") {
        return Ok(read_defaults(text, part));
    }
    // A command that was copied from a document or a chat has its quotes and dashes.
    let script = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ");
    let script = script.replace(" –-", " --").replace(" –", " --").replace(" —", " --");
    let commands = commands(&script);
    if commands.is_empty() {
        return Ok(read_defaults(text, part));
    }
    if let Some(&(line, _)) = commands.get(MOST_COMMANDS) {
        return Err(fault(
            line,
            format!("there are more spark-submit commands than the limit of {MOST_COMMANDS}"),
        ));
    }
    part.format = "spark-submit";
    for &(line, start) in &commands {
        let words = shell::written_words(&script, start, &Variables::default())?;
        let submission = submission(&words, part).map_err(|cause| fault(line, cause))?;
        part.apps.push(submission);
    }
    if commands.len() > 1 {
        part.note("Its apps are all submitted at the start.");
    }
    Ok(true)
}

/// The line and the byte at which each command starts, up to one past the limit.
fn commands(script: &str) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for (number, at, line) in shell::pieces(script) {
        let mut words: Vec<&str> = line.split_whitespace().take(12).collect();
        // Its options may begin on the next line.
        let is_short = (1..12).contains(&words.len());
        words.extend(
            is_short
                .then(|| script[at + line.len()..].split_whitespace().next())
                .flatten()
                .filter(|next| next.starts_with("--")),
        );
        let name = words.windows(2).find_map(|pair| {
            let name = pair[0].trim_end_matches(['"', '\'']).rsplit(['/', '(', '`']).next()?;
            let is_argument = pair[1].starts_with(['-', '\\', '$', '"']) || pair[1].contains('.');
            (["spark-submit", "spark2-submit", "spark3-submit"].contains(&name) && is_argument)
                .then_some(pair[0])
        });
        if let Some(name) = name.filter(|_| words[0] != "echo") {
            found.extend(line.find(name).map(|start| (number, at + start + name.len())));
        }
        if found.len() > MOST_COMMANDS {
            break;
        }
    }
    found
}

/// The app of a command's arguments. Those after its jar or script are its own.
fn submission(words: &[Word], part: &mut Part) -> Result<Submission, String> {
    let (mut all, mut options, mut class, mut user) = (Properties::new(), Properties::new(), None, "");
    let mut words = words.iter().peekable();
    // Each option that the new command line may have to repeat: the key that it sets, if any, and its text.
    let mut given = Vec::new();
    while let Some(Word { value: word, written }) = words.next_if(|word| word.value.starts_with('-')) {
        if SWITCHES.contains(&word.as_str()) {
            given.push((None, written.clone()));
            continue;
        }
        let shown = privacy::name(word.split('=').next().unwrap_or_default(), "");
        let (option, value, written) = match word.split_once('=') {
            Some((option, value)) => (option, value, written.clone()),
            None => {
                let next = words.next().ok_or_else(|| format!("{shown} has no value"))?;
                (word.as_str(), next.value.as_str(), format!("{written} {}", next.written))
            }
        };
        let of_conf = value.split('=').next().filter(|_| ["--conf", "-c"].contains(&option));
        let of_option = KEYS.iter().find(|known| known.0 == option).map(|known| known.1);
        given.push((of_conf.map(str::trim).or(of_option), written));
        match (option, KEYS.iter().find(|known| known.0 == option)) {
            (_, Some((_, key))) => _ = options.insert((*key).to_owned(), value.to_owned()),
            ("--conf" | "-c", _) => {
                let (key, value) = value.split_once('=').ok_or_else(|| format!("{shown} takes key=value"))?;
                all.insert(key.trim().to_owned(), value.to_owned());
            }
            ("--class", _) => class = value.rsplit('.').next(),
            ("--proxy-user", _) => user = value,
            ("--properties-file", _) => {
                part.note("It names a properties file. Import that too, as it may size the app.")
            }
            _ if OTHER_OPTIONS.contains(&option) => {}
            _ => return Err(format!("spark-submit has no option {shown}")),
        }
    }
    all.append(&mut options);
    let is_redirection = |word: &Word| word.written.trim_start_matches(['1', '2']).starts_with(['>', '<']);
    let arguments: Vec<&Word> = words.take_while(|word| !is_redirection(word)).collect();
    let mut words = arguments.iter().map(|word| word.value.as_str());
    let file = words.next().unwrap_or_default();
    if let Some(name) =
        unknown_in(file).filter(|_| !file.contains('.') && words.clone().any(|word| word.starts_with("--")))
    {
        return Err(format!("${name} may hold options, but is not set here. Write its value in its place"));
    }
    if file.is_empty() {
        part.warn("No jar or script follows the options, so the command may have been cut short.");
    } else if let Some(option) = words.find(|word| {
        *word == "--conf" || word.starts_with("--num-executors") || word.starts_with("--executor-")
    }) {
        let option = privacy::name(option.split('=').next().unwrap_or_default(), "");
        part.warn(format!("{option} follows the jar or script, so it goes to the app and not to Spark."));
    }
    // Spark would refuse such a value, so no default may stand in for it.
    if let Some(key) = spark::modelled(&all).1.first() {
        return Err(match unknown_in(&all[*key]) {
            Some(name) => format!("{key} is ${name}, which is not set here. Write its value in its place"),
            None => format!("Spark cannot read the value of {key}. Sizes are whole, such as 4g or 1536m"),
        });
    }
    if all.get("spark.master").is_some_and(|name| !name.starts_with("yarn") && unknown_in(name).is_none()) {
        part.warn("Its master is not yarn. It is simulated as if it were.");
    }
    let mut kept = keep(&all, part);
    if kept.properties.contains_key("spark.executor.pyspark.memory") && file.ends_with(".jar") {
        kept.properties.insert(key::IS_PYTHON.to_owned(), "false".to_owned());
    }
    let stem = file.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next());
    let is_known = |name: &&str| !name.is_empty() && unknown_in(name).is_none();
    let name = [all.get(NAME_KEY).map(String::as_str), class, stem].into_iter().flatten().find(is_known);
    let name = privacy::name(name.unwrap_or(UNNAMED), "");
    let is_replaced =
        |key: &str| kept.properties.contains_key(key) || ["spark.master", QUEUE_KEY].contains(&key);
    let others =
        given.into_iter().filter(|(key, _)| !key.is_some_and(is_replaced)).map(|(_, written)| written);
    let arguments = arguments.iter().map(|word| word.written.clone());
    let other_words = Some(others.chain(arguments).collect());
    let app = App {
        name,
        user: privacy::user(Some(user).filter(is_known).unwrap_or_default()),
        queue: kept.queue.unwrap_or_default(),
        priority: kept.priority,
        spark: Some(Box::new(Spark { properties: kept.properties, ..Spark::default() })),
        ..App::default()
    };
    Ok(Submission { other_words, ..Submission::job(0.0, app) })
}

/// Where the option for a key comes in a command line. Keys without an option of their own come last.
pub fn option_place(key: &str) -> usize {
    KEYS.iter().position(|known| known.1 == key).unwrap_or(KEYS.len())
}

/// The two words that set a key on the command line.
pub fn option_words(key: &str, value: &str) -> [String; 2] {
    match KEYS.iter().find(|known| known.1 == key) {
        Some((option, _)) => [(*option).to_owned(), value.to_owned()],
        None => ["--conf".to_owned(), format!("{key}={value}")],
    }
}

pub(super) const UNNAMED: &str = "Spark app";

/// The settings that go into the scenario. The rest are named or counted.
fn keep(all: &Properties, part: &mut Part) -> Kept {
    let mut kept = spark_settings::keep(all);
    kept.unreadable
        .extend((all.contains_key(QUEUE_KEY) && kept.queue.is_none()).then(|| QUEUE_KEY.to_owned()));
    if !kept.unreadable.is_empty() {
        let keys = some_of(kept.unreadable.iter().map(String::as_str));
        part.warn(format!(
            "These settings could not be read or looked private, and have their defaults: {keys}."
        ));
    }
    let is_used = |key: &String| {
        kept.properties.contains_key(key)
            || kept.unreadable.contains(key)
            || ["spark.master", "spark.yarn.priority", NAME_KEY, QUEUE_KEY].contains(&key.as_str())
    };
    let dropped = all.keys().filter(|key| !is_used(key)).count() as u64;
    if dropped > 0 {
        let keys = plural(dropped, "other Spark setting");
        part.note(format!("The scenario leaves out {keys}. Headroom keeps only those that it simulates, since others may hold passwords or host names."));
    }
    kept
}

/// Reads a file in which most settings are Spark's, and none is the scheduler's.
fn read_defaults(text: &str, part: &mut Part) -> bool {
    if !text.lines().take(1000).any(|line| line.trim_start().starts_with("spark.")) {
        return false;
    }
    let joined = text.replace("\\\n", "");
    let lines =
        joined.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '!']));
    let (mut all, mut others) = (Properties::new(), 0);
    for line in lines {
        match line.split_once([' ', '\t', '=', ':']).unwrap_or((line, "")) {
            (key, _) if key.starts_with("yarn.") => return false,
            (key, value) if key.starts_with("spark.") && !key.contains(',') => {
                all.insert(
                    key.to_owned(),
                    value.trim_start().trim_start_matches(['=', ':']).trim().to_owned(),
                );
            }
            _ => others += 1,
        }
    }
    if all.len() <= others {
        return false;
    }
    part.format = DEFAULTS_FORMAT;
    if others > 0 {
        part.warn(format!(
            "Spark ignores {} whose key does not start with spark.",
            plural(others as u64, "line")
        ));
    }
    let kept = keep(&all, part);
    part.spark_defaults = kept.properties;
    part.spark_defaults.extend(kept.queue.map(|queue| (QUEUE_KEY.to_owned(), queue)));
    true
}
