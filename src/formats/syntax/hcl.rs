//! Terraform, as far as it is literal: blocks, lists, strings and numbers.
//!
//! Nothing is evaluated. `jsonencode(…)` and a heredoc stand for what they hold, and a reference such as
//! `var.size` becomes `{"Ref": "size"}`.

use super::json::{quoted, string_end};
use super::{DEEPEST, JsonLines, fault, too_deep};
use crate::scenario::Problem;

/// An object or a list that has not ended.
struct Open {
    close: char,
    /// The words since the last field: a block's type and labels, or an attribute's name.
    names: Vec<String>,
    wants_value: bool,
}

/// Rewrites Terraform as a JSON object. A block is named by its last label, or without one by its type.
pub fn to_json(text: &str) -> Result<String, Problem> {
    let mut json = JsonLines { text: "{".to_owned(), breaks: 0 };
    let mut open = vec![Open { close: '\0', names: Vec::new(), wants_value: false }];
    let (mut rest, mut line) = (text, 1);
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        let depth = open.len();
        let inner = open.last_mut().expect("the file itself is never closed");
        let in_list = inner.close == ']';
        match token.chars().next().unwrap_or(' ') {
            '{' | '[' if depth == DEEPEST => return Err(too_deep(line)),
            first @ ('{' | '[') => {
                inner.begin_value(&mut json, line);
                json.text.push(first);
                let close = if first == '{' { '}' } else { ']' };
                open.push(Open { close, names: Vec::new(), wants_value: false });
            }
            first @ ('}' | ']') if first == inner.close => {
                json.text.push(first);
                open.pop();
            }
            '}' | ']' => return Err(fault(line, format!("{token} closes nothing"))),
            '=' | ':' => inner.wants_value = true,
            '\n' | ',' if !inner.wants_value => inner.names.clear(),
            first if first == '"' || is_word(first) && !after.starts_with('(') => {
                if inner.wants_value || in_list {
                    inner.begin_value(&mut json, line);
                    json.text += &literal(token);
                } else {
                    inner.names.push(token.trim_matches('"').to_owned());
                }
            }
            _ => {}
        }
        line += token.matches('\n').count();
        rest = after;
    }
    if open.len() > 1 {
        return Err(fault(line, "it ends before its brackets are closed; it may have been cut off"));
    }
    Ok(json.text + "}")
}

impl Open {
    fn begin_value(&mut self, json: &mut JsonLines, line: usize) {
        if self.close == ']' {
            json.begin(line);
        } else {
            json.key(line, self.names.last().map_or("", String::as_str));
        }
        self.names.clear();
        self.wants_value = false;
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.')
}

fn token_length(text: &str) -> usize {
    let first = text.chars().next().unwrap_or(' ');
    let until = |end: &str| text.find(end).unwrap_or(text.len());
    match first {
        '"' => string_end(text.as_bytes(), 1),
        '#' => until("\n"),
        '/' | '<' if text.starts_with("//") || text.starts_with("<<") => until("\n"),
        '/' if text.starts_with("/*") => (until("*/") + 2).min(text.len()),
        _ if is_word(first) => text.find(|next| !is_word(next)).unwrap_or(text.len()),
        _ => first.len_utf8(),
    }
}

fn literal(token: &str) -> String {
    if token.starts_with('"') {
        return quoted(&serde_json::from_str::<String>(token).unwrap_or_default());
    }
    match token.rsplit_once('.').filter(|_| token.starts_with(char::is_alphabetic)) {
        Some((_, name)) => format!("{{\"Ref\":{}}}", quoted(name)),
        None => quoted(token),
    }
}
