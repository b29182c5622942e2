//! A command in a shell script, as its flags and their values.

use std::collections::BTreeMap;

use super::errors::{fault, line_at};
use super::variables::{Budget, Variables, text_of};
use crate::scenario::Problem;

/// Each flag's name without its dashes, and the words up to the next flag.
pub type Flags = Vec<(String, Vec<String>)>;

/// Each line of a script, divided where `;`, `&` or `|` ends a command: the line's number, the byte at which the piece
/// starts, and the piece. Comments are left out.
pub fn pieces(script: &str) -> impl Iterator<Item = (usize, usize, &str)> {
    script.split_inclusive('\n').zip(1..).flat_map(move |(line, number)| {
        let (mut quote, mut last, mut is_comment) = (None, ' ', false);
        let ends_command = move |next: char| {
            let before = std::mem::replace(&mut last, next);
            match (quote, next) {
                _ if is_comment || before == '\\' => {}
                (Some(open), _) if open == next => quote = None,
                (None, '"' | '\'') => quote = Some(next),
                (None, '#') => is_comment = before.is_whitespace(),
                (None, ';' | '&' | '|') => return true,
                _ => {}
            }
            false
        };
        let pieces = line.split(ends_command).filter(|piece| !piece.trim_start().starts_with('#'));
        pieces.map(move |piece| (number, piece.as_ptr().addr() - script.as_ptr().addr(), piece))
    })
}

/// The words of the command that starts at `start`. Its variables are those that were given, or that the
/// script sets before it.
pub fn words(script: &str, start: usize, variables: &Variables) -> Result<Vec<String>, Problem> {
    Ok(written_words(script, start, variables)?.into_iter().map(|word| word.value).collect())
}

/// One word of a command.
pub struct Word {
    /// What the command gets.
    pub value: String,
    /// What the script has, with its quotes, variables and wildcards.
    pub written: String,
}

/// The same, each with the way in which it is written.
pub fn written_words(script: &str, start: usize, variables: &Variables) -> Result<Vec<Word>, Problem> {
    let mut shell = Shell { variables, assigned: BTreeMap::new(), budget: Budget::default() };
    for line in script[..start].lines() {
        let line = line.trim_start();
        let Some((name, value)) = line.strip_prefix("export ").unwrap_or(line).split_once('=') else {
            continue;
        };
        if !name.is_empty() && name.chars().all(is_in_name) {
            let words = shlex::split(&shell.expand(value).0).unwrap_or_default();
            let value = words.into_iter().next().unwrap_or_default();
            // A script that sets it in two ways chooses between them when it runs.
            let known = shell.assigned.entry(name.to_owned()).or_insert_with(|| Some(value.clone()));
            known.take_if(|known| *known != value);
        }
    }
    let (command, written) = shell.expand(&script[start..]);
    shell.budget.check()?;
    let values = shlex::split(&command)
        .ok_or_else(|| fault(line_at(script.as_bytes(), start), "a quote in this command is not closed"))?;
    Ok(values.into_iter().zip(written).map(|(value, written)| Word { value, written }).collect())
}

/// The same, as flags.
pub fn flags(script: &str, start: usize, variables: &Variables) -> Result<Flags, Problem> {
    let mut flags = Flags::new();
    for word in words(script, start, variables)? {
        match (word.strip_prefix("--"), flags.last_mut()) {
            (Some(flag), _) => flags.push(match flag.split_once('=') {
                Some((name, value)) => (name.to_owned(), vec![value.to_owned()]),
                None => (flag.to_owned(), Vec::new()),
            }),
            (None, Some((_, values))) => values.push(word),
            (None, None) => {}
        }
    }
    Ok(flags)
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Whether a `$` or a backtick, with this text after it, stands for a variable or for a command's output.
fn is_substituted(sign: char, text: &str) -> bool {
    match sign {
        '`' => text.find(['`', '\n']).is_some_and(|end| text[end..].starts_with('`')),
        _ => text.starts_with(|first| is_in_name(first) || "{(".contains(first)),
    }
}

/// What is between the bracket that a text starts with and the one that closes it, and the text after that.
fn enclosed(text: &str, [open, close]: [char; 2]) -> (&str, &str) {
    let mut depth = 0;
    let end = text.find(|next| {
        depth += i32::from(next == open) - i32::from(next == close);
        depth == 0
    });
    end.map_or((&text[1..], ""), |end| (&text[1..end], &text[end + 1..]))
}

struct Shell<'a> {
    variables: &'a Variables,
    assigned: BTreeMap<String, Option<String>>,
    budget: Budget,
}

impl Shell<'_> {
    /// The first command of `text`, on one line and with its variables filled in. Its quotes stay. With it come its
    /// words as they are written.
    fn expand(&mut self, mut text: &str) -> (String, Vec<String>) {
        let (mut command, mut quote) = (String::new(), None);
        let (mut written, mut word) = (Vec::new(), String::new());
        while let Some(next) = text.chars().next().filter(|_| self.budget.spend(1)) {
            let from = text;
            text = &text[next.len_utf8()..];
            // Windows' shells continue a line with ^ or a backtick.
            let continued = text.trim_start_matches([' ', '\t']).strip_prefix('\n');
            match (next, quote, continued) {
                ('\\' | '^' | '`', None, Some(rest)) | ('\\', Some('"'), Some(rest)) => {
                    text = rest;
                    continue;
                }
                ('\'' | '"', None, _) => {
                    quote = Some(next);
                    command.push(next);
                }
                ('\\', None | Some('"'), _) => {
                    let length = text.chars().next().map_or(0, char::len_utf8);
                    command += &format!("\\{}", &text[..length]);
                    text = &text[length..];
                }
                ('$' | '`', None | Some('"'), _) if is_substituted(next, text) => {
                    let (value, rest) = self.variable(next, text);
                    self.budget.spend(value.len());
                    let value = value.replace('\\', "\\\\").replace('"', "\\\"");
                    command += &if quote.is_some() { value } else { format!("\"{value}\"") };
                    text = rest;
                }
                ('#', None, _) if word.is_empty() => {
                    text = &text[text.find('\n').unwrap_or(text.len())..];
                    continue;
                }
                // People paste flags on lines of their own, without the backslashes.
                ('\n', None, _) if !text.trim_start().starts_with("--") => break,
                // A command that is copied from a web page may have no-break spaces.
                (' ' | '\t' | '\n' | '\u{a0}', None, _) => {
                    command.push(' ');
                    written.extend(Some(std::mem::take(&mut word)).filter(|word| !word.is_empty()));
                    continue;
                }
                (';' | '|' | '&' | ')' | '`', None, _) => break,
                _ => {
                    quote = quote.filter(|quote| *quote != next);
                    command.push(next);
                }
            }
            word += &from[..from.len() - text.len()];
        }
        written.push(word);
        (command, written)
    }

    /// The value of what follows a `$` or a backtick, and the text after it.
    fn variable<'t>(&self, sign: char, text: &'t str) -> (String, &'t str) {
        let (name, rest) = match text.chars().next() {
            _ if sign == '`' => text.split_once('`').unwrap_or((text, "")),
            Some('{') => enclosed(text, ['{', '}']),
            Some('(') => match enclosed(text, ['(', ')']) {
                (sum, rest) if sum.starts_with('(') => (enclosed(sum, ['(', ')']).0, rest),
                command => command,
            },
            _ => text.split_at(text.find(|next| !is_in_name(next)).unwrap_or(text.len())),
        };
        let (name, default) =
            name.split_once(":-").map_or((name, None), |(name, default)| (name, Some(default)));
        let known = match self.assigned.get(name) {
            _ if self.variables.values.contains_key(name) => None,
            Some(assigned) => assigned.clone(),
            None => default.filter(|default| !default.contains('$')).map(str::to_owned),
        };
        (known.or_else(|| text_of(&self.variables.get(name))).unwrap_or_default(), rest)
    }
}
