//! Finds the links in a text, such as a column of a spreadsheet or the bodies of several mails.

use super::Problem;
use super::link::{self, Link};

const START: &str = "#v";

/// One link of a text.
pub struct PastedLink {
    text: String,
    /// The line of the text that it is on, counted from 1.
    pub line: usize,
}

/// The links in `text`, in order. An address that holds no scenario counts too, so that none goes unreported.
pub fn find_links(text: &str) -> Vec<PastedLink> {
    // Mail programs that wrap a link in their own encode its `#`.
    let text = text.replace("%23v", START);
    let is_start = |rest: &str| {
        let version = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        version.len() < rest.len() && version.starts_with('.')
    };
    let fragments =
        text.match_indices(START).map(|(at, _)| at).filter(|at| is_start(&text[at + START.len()..]));
    let mut starts: Vec<usize> = fragments.collect();
    let is_bare = |&at: &usize| {
        let end = text[at..].find(char::is_whitespace).map_or(text.len(), |length| at + length);
        !starts.iter().any(|start| (at..end).contains(start))
    };
    let bare: Vec<usize> = text.match_indices("://").map(|(at, _)| at).filter(is_bare).collect();
    starts.extend(bare);
    starts.sort_unstable();
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let link = |(&start, end): (&usize, usize)| PastedLink {
        text: text[start..end].to_owned(),
        line: breaks.partition_point(|&at| at < start) + 1,
    };
    starts.iter().zip(ends).map(link).collect()
}

impl PastedLink {
    /// What the link holds, even if a mail program has broken it into quoted lines.
    pub fn open(&self) -> Result<Link, Problem> {
        let Some((version, rest)) = self.text.split_once('.').filter(|_| self.text.starts_with(START)) else {
            return link::decode(self.text.split_whitespace().next().unwrap_or_default());
        };
        let is_digit = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        let first_line: String = rest.chars().take_while(is_digit).collect();
        link::decode(&format!("{version}.{first_line}")).or_else(|problem| {
            let lines: String =
                rest.chars().filter(|&c| !c.is_whitespace() && c != '>').take_while(is_digit).collect();
            // What follows the compressed data is not read. The padding keeps its last digits in a whole group.
            link::decode(&format!("{version}.{lines}AAAA")).map_err(|_| problem)
        })
    }
}
