//! From bytes to something that readers can ask for fields. XML replies, YAML and Terraform are
//! rewritten as JSON, line for line, so that one reader serves a format in all its notations.

pub mod hcl;
pub mod json;
pub mod text;
pub mod xml;
pub mod yaml;

use crate::scenario::{Place, Problem};

/// Nothing that Headroom reads is nested deeper: queues at their limit take about half of this.
const DEEPEST: usize = 200;

/// Why a file cannot be read, and on which line.
pub fn fault(line: usize, cause: impl Into<String>) -> Problem {
    Problem::error(Place::Line(line), cause)
}

fn too_deep(line: usize) -> Problem {
    fault(line, format!("it is nested deeper than the limit of {DEEPEST} levels"))
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// The start of a text that a message quotes.
pub fn excerpt(text: &str) -> String {
    let mut start: String = text.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(40).is_some() {
        start.push('…');
    }
    format!("\"{start}\"")
}

/// JSON that is being written with each value on the line that it came from.
#[derive(Default)]
struct JsonLines {
    text: String,
    breaks: usize,
}

impl JsonLines {
    fn reach(&mut self, line: usize) {
        while self.breaks + 1 < line {
            self.text.push('\n');
            self.breaks += 1;
        }
    }

    /// Starts a value or a key, after a comma if it needs one.
    fn begin(&mut self, line: usize) {
        if !self.text.is_empty() && !self.text.ends_with(['{', '[', ':']) {
            self.text.push(',');
        }
        self.reach(line);
    }

    fn string(&mut self, text: &str) {
        self.text += &json::quoted(text);
    }

    fn key(&mut self, line: usize, name: &str) {
        self.begin(line);
        self.string(name);
        self.text.push(':');
    }
}
