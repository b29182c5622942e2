//! `flink run` and `flink run-application` lines. Agrees with Flink's `CliFrontendParser` and `FlinkYarnSessionCli`.

use super::part::Part;
use super::remark::some_of;
use super::submission::Submission;
use crate::formats::privacy;
use crate::formats::syntax::variables::{Variables, unknown_in};
use crate::formats::syntax::{fault, shell};
use crate::scenario::units::plural;
use crate::scenario::{App, Flink, Problem, Properties};
use crate::workload::flink::{self, key};

const NAME_KEY: &str = "yarn.application.name";
const QUEUE_KEY: &str = "yarn.application.queue";
const PRIORITY_KEY: &str = "yarn.application.priority";
const TARGET_KEY: &str = "execution.target";
const SESSION_KEY: &str = "yarn.application.id";
const MOST_COMMANDS: usize = 100;

/// The options that stand for a key, by their short and long names.
const KEYS: [([&str; 2], &str); 9] = [
    (["p", "parallelism"], key::PARALLELISM),
    (["ys", "yarnslots"], key::SLOTS),
    (["yjm", "yarnjobManagerMemory"], key::JOB_MANAGER_MEMORY),
    (["ytm", "yarntaskManagerMemory"], key::TASK_MANAGER_MEMORY),
    (["ynl", "yarnnodeLabel"], key::LABEL),
    (["yqu", "yarnqueue"], QUEUE_KEY),
    (["ynm", "yarnname"], NAME_KEY),
    (["yid", "yarnapplicationId"], SESSION_KEY),
    (["t", "target"], TARGET_KEY),
];
const SWITCHES: &str = "d detached yd yarndetached n allowNonRestoredState sae shutdownOnAttachedExit q sysoutLogging \
    v verbose yq yarnquery yst yarnstreaming";
const OTHER_OPTIONS: &str = "C classpath s fromSavepoint rm restoreMode cm claimMode e executor z zookeeperNamespace \
    a arguments yt yarnship yj yarnjar yat yarnapplicationType yz yarnzookeeperNamespace pyfs pyFiles pyreq \
    pyRequirements pyarch pyArchives pyexec pyExecutable pyclientexec pyClientExecutable pyPythonPath";

/// Tells whether the text has such a command.
pub fn read(text: &str, part: &mut Part) -> Result<bool, Problem> {
    let commands = commands(text);
    if let Some(&(line, _)) = commands.get(MOST_COMMANDS) {
        return Err(fault(line, format!("there are more flink commands than the limit of {MOST_COMMANDS}")));
    }
    for &(line, start) in &commands {
        part.format = "flink run";
        let words = shell::words(text, start, &Variables::default())?;
        let app = Command::parse(&words, part).and_then(|command| command.app(part));
        part.apps.push(Submission::job(0.0, app.map_err(|cause| fault(line, cause))?));
    }
    Ok(!commands.is_empty())
}

/// The line of each command and the byte at which its options start, up to one past the limit.
fn commands(script: &str) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for (number, at, line) in shell::pieces(script) {
        let words: Vec<&str> = line.split_whitespace().take(12).collect();
        let call = words.windows(3).find(|three| {
            let program = three[0].trim_end_matches(['"', '\'']).rsplit(['/', '(', '`']).next();
            let is_argument = three[2].starts_with(['-', '\\', '$', '"']) || three[2].contains('.');
            program == Some("flink") && ["run", "run-application"].contains(&three[1]) && is_argument
        });
        if let Some(call) = call.filter(|_| words[0] != "echo") {
            found.push((number, at + call[1].as_ptr().addr() - line.as_ptr().addr() + call[1].len()));
        }
        if found.len() > MOST_COMMANDS {
            break;
        }
    }
    found
}

#[derive(Default)]
struct Command<'a> {
    settings: Properties,
    /// The name of its class, or else of its jar or script.
    program: Option<&'a str>,
}

impl<'a> Command<'a> {
    /// The words after its jar are the job's own.
    fn parse(words: &'a [String], part: &mut Part) -> Result<Self, String> {
        let (mut command, mut options) = (Self::default(), Properties::new());
        let (mut words, mut file) = (words.iter().map(String::as_str).peekable(), None);
        let is_among = |names: &str, name: &str| names.split(' ').any(|known| known == name);
        while let Some(word) = words.next_if(|word| word.starts_with('-')) {
            let name = word.trim_start_matches('-');
            let (name, value) = match ["D", "yD"].into_iter().find_map(|start| name.strip_prefix(start)) {
                Some(setting) => ("D", Some(setting).filter(|setting| !setting.is_empty())),
                None => name.split_once('=').map_or((name, None), |(name, value)| (name, Some(value))),
            };
            if is_among(SWITCHES, name) {
                continue;
            }
            let shown = privacy::name(name, "");
            let mut value = || value.or_else(|| words.next()).ok_or_else(|| format!("-{shown} has no value"));
            match (name, KEYS.iter().find(|known| known.0.contains(&name))) {
                (_, Some((_, key))) => _ = options.insert((*key).to_owned(), value()?.to_owned()),
                ("D", _) => {
                    let (key, value) = value()?.split_once('=').ok_or("-D takes key=value")?;
                    command.settings.insert(key.trim().to_owned(), value.to_owned());
                }
                ("m" | "jobmanager", _) => {
                    let target = if value()? == "yarn-cluster" { "yarn-per-job" } else { "remote" };
                    options.insert(TARGET_KEY.to_owned(), target.to_owned());
                }
                ("c" | "class" | "pym" | "pyModule", _) => command.program = value()?.rsplit('.').next(),
                ("j" | "jarfile" | "py" | "python", _) => file = Some(value()?),
                ("yn" | "yarncontainer", _) => {
                    value()?;
                    part.note("Flink no longer reads -yn: its TaskManagers follow from the parallelism and the slots.");
                }
                _ if is_among(OTHER_OPTIONS, name) => _ = value()?,
                // A job that an option names takes the options that Flink does not know.
                _ if file.is_some() => break,
                _ => return Err(format!("flink run has no option -{shown}")),
            }
        }
        let file = file.or_else(|| words.next()).unwrap_or_default();
        if let Some(name) =
            unknown_in(file).filter(|_| !file.contains('.') && words.any(|word| word.starts_with('-')))
        {
            return Err(format!(
                "${name} may hold options, but is not set here. Write its value in its place"
            ));
        }
        command.program = command.program.or_else(|| file.rsplit(['/', '\\']).next()?.split('.').next());
        for (key, mut value) in options {
            // These two options count in MB where their keys count in bytes.
            if key.ends_with("process.size") && value.ends_with(|last: char| last.is_ascii_digit()) {
                value.push('m');
            }
            // -p wins over -D, and -yD over the other options.
            if key == key::PARALLELISM || !command.settings.contains_key(&key) {
                command.settings.insert(key, value);
            }
        }
        Ok(command)
    }

    fn app(mut self, part: &mut Part) -> Result<App, String> {
        let target = self.settings.remove(TARGET_KEY).filter(|target| unknown_in(target).is_none());
        let has_own_cluster =
            target.is_some_and(|target| ["yarn-per-job", "yarn-application"].contains(&&*target));
        if self.settings.remove(SESSION_KEY).is_some() || !has_own_cluster {
            part.warn("It does not start a YARN app of its own, unless Flink's configuration says so. It is simulated as if it did.");
        }
        let is_known = |text: &&str| !text.is_empty() && unknown_in(text).is_none();
        let [name, queue, priority] =
            [NAME_KEY, QUEUE_KEY, PRIORITY_KEY].map(|key| self.settings.remove(key));
        if let Some(variable) = queue.as_deref().and_then(unknown_in) {
            return Err(format!(
                "its queue is ${variable}, which is not set here. Write its value in its place"
            ));
        }
        let is_in_name = |next: char| next.is_alphanumeric() || "._-".contains(next);
        if queue
            .as_ref()
            .is_some_and(|name| !(1..=200).contains(&name.len()) || !name.chars().all(is_in_name))
        {
            return Err("its queue is not a valid queue name".to_owned());
        }
        let priority = priority.map(|text| text.trim().parse::<i32>()).transpose();
        let name = [name.as_deref(), self.program].into_iter().flatten().find(is_known);
        Ok(App {
            name: privacy::name(name.unwrap_or("Flink job"), ""),
            queue: queue.unwrap_or_else(|| "default".to_owned()),
            priority: priority
                .map_err(|_| format!("{PRIORITY_KEY} is not a whole number"))?
                .filter(|&own| own >= 0),
            flink: Some(Box::new(Flink { properties: keep(&self.settings, part)?, ..Flink::default() })),
            ..App::default()
        })
    }
}

/// The settings that are simulated. The rest may be private, and are counted.
fn keep(all: &Properties, part: &mut Part) -> Result<Properties, String> {
    let (read, unreadable) = flink::modelled(all);
    let unknown = read.iter().find_map(|&key| Some((key, unknown_in(&all[key])?)));
    if let Some((key, name)) = unknown {
        return Err(format!("{key} is ${name}, which is not set here. Write its value in its place"));
    } else if let Some(key) = unreadable.first() {
        return Err(format!(
            "Flink cannot read the value of {key}. Sizes and times are whole, such as 4g or 30s"
        ));
    }
    let (private, public): (Vec<&str>, Vec<&str>) =
        read.iter().partition(|&&key| privacy::is_private("", &all[key]));
    if !private.is_empty() {
        part.warn(format!(
            "These settings looked private, and have their defaults: {}.",
            some_of(private.iter().copied())
        ));
    }
    let dropped = all.keys().filter(|key| !read.contains(&key.as_str())).count() as u64;
    if dropped > 0 {
        let keys = plural(dropped, "other Flink setting");
        part.note(format!("Dropped {keys}: they are not simulated, and may hold passwords or host names."));
    }
    Ok(public.into_iter().map(|key| (key.to_owned(), all[key].clone())).collect())
}
