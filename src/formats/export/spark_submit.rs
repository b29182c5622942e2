//! A Spark app's `spark-submit` line.

use crate::formats::import::spark_submit::{option_place, option_words};
use crate::scenario::App;
use crate::workload::spark::key;

/// The line that submits an app with its settings. `other_words` are the rest of the line that it was imported from,
/// as they were written there: other options, and the jar or script with its arguments. Without them, `app.jar` stands in.
pub fn spark_submit(app: &App, other_words: Option<&[String]>) -> String {
    // spark-submit itself tells a Python app by its file.
    let mut settings = Vec::from_iter(app.properties().into_iter().flatten());
    settings.retain(|(name, _)| *name != key::IS_PYTHON);
    settings.sort_by_key(|(name, _)| option_place(name));
    let options = settings.into_iter().flat_map(|(name, value)| option_words(name, value)).map(quoted);
    let rest = other_words.map_or(vec!["app.jar".to_owned()], <[String]>::to_vec);
    ["spark-submit --master yarn".to_owned()]
        .into_iter()
        .chain(options)
        .chain(rest)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A word as a shell reads it back.
fn quoted(word: String) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|next| next.is_ascii_alphanumeric() || "-_./:=,@%+".contains(next));
    if is_plain { word } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
