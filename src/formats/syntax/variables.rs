//! The values that a template or a command line leaves open, and those that the user gives for them.
//!
//! What cannot be worked out stays in the result as a marked name. Most of it never matters, such as a
//! subnet's id. A reader that needs such a value asks for it by that name.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::scenario::{Place, Problem};

/// Characters of Unicode's private use area, which enclose the name of an unknown value.
const MARKS: [char; 2] = ['\u{e000}', '\u{e001}'];
const MAX_NAME_CHARS: usize = 120;

/// What the other files of an import offer to a template.
#[derive(Default)]
pub struct Variables {
    /// By the name of a variable or a parameter, or by the text of an expression.
    pub values: BTreeMap<String, Value>,
    /// The names of the files, without their folders.
    pub files: BTreeSet<String>,
}

impl Variables {
    /// The value that was given for `name`, or else an unknown one of that name.
    pub fn get(&self, name: &str) -> Value {
        let name = plain_name(name);
        self.values.get(&name).cloned().unwrap_or_else(|| format!("{}{name}{}", MARKS[0], MARKS[1]).into())
    }

    /// What stands for a file's content. One that is among the imported files is read on its own.
    pub fn file(&self, path: &str) -> Value {
        let name = path.rsplit(['/', '\\', MARKS[1]]).next().unwrap_or(path);
        if self.files.contains(name) { Value::Null } else { self.get(&format!("file {name}")) }
    }
}

/// A name that fits on one line, before a `=`, and within a string of JSON.
fn plain_name(expression: &str) -> String {
    let words: Vec<_> = expression.split_whitespace().collect();
    let letters = words.join(" ").replace(['"', '\\'], "'").replace('=', ":");
    letters
        .chars()
        .filter(|letter| !MARKS.contains(letter))
        .take(MAX_NAME_CHARS)
        .collect::<String>()
        .trim()
        .to_owned()
}

/// The name of the first unknown value that a text was made of.
pub fn unknown_in(text: &str) -> Option<&str> {
    Some(text.split_once(MARKS[0])?.1.split_once(MARKS[1])?.0)
}

/// Whether a value is itself unknown. A list or an object is known, whatever it holds.
pub fn is_unknown(value: &Value) -> bool {
    value.as_str().and_then(unknown_in).is_some()
}

/// The first unknown value at any depth.
pub fn find_unknown(value: &Value) -> Option<&Value> {
    match value {
        Value::Array(items) => items.iter().find_map(find_unknown),
        Value::Object(fields) => fields.values().find_map(find_unknown),
        _ => is_unknown(value).then_some(value),
    }
}

/// A string, or a number or a boolean as text.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A rough measure of the memory that a value takes, in bytes.
pub fn size_of(value: &Value) -> usize {
    32 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(size_of).sum(),
        Value::Object(fields) => fields.iter().map(|(key, value)| key.len() + size_of(value)).sum(),
        _ => 0,
    }
}

/// Bounds what the variables and loops of one file may multiply it to.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(64 << 20)
    }
}

impl Budget {
    /// Takes from it, and tells whether there was enough.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.0 = self.0.saturating_sub(bytes);
        self.0 > 0
    }

    pub fn check(&self) -> Result<(), Problem> {
        let cause = "its variables refer to each other in a loop, or grow past the limit of 64 MB";
        if self.0 > 0 { Ok(()) } else { Err(Problem::error(Place::Whole, cause)) }
    }
}
