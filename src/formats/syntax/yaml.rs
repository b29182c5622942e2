//! YAML, as CloudFormation templates are written in.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser};

use super::{DEEPEST, JsonLines, fault, too_deep};
use crate::scenario::{Place, Problem};

/// What the aliases of one file may add to it in all.
const ALIAS_BYTES: usize = 16 << 20;
/// The parser's words for a string that is not indented, and how many of those a file may have.
const LOOSE_STRING: &str = "invalid indentation in quoted scalar";
const LOOSE_STRINGS: usize = 20;

/// A mapping or a sequence that has not ended.
struct Open {
    is_mapping: bool,
    wants_key: bool,
    anchor: usize,
    start: usize,
}

/// Rewrites YAML as a JSON list of its documents. Scalars become strings, and `!Ref x` `{"Ref": "x"}`.
pub fn to_json(text: &str) -> Result<String, Problem> {
    let mut text = text.to_owned();
    for _ in 0..LOOSE_STRINGS {
        match rewrite(&text) {
            Err(Problem { place: Place::Line(line), message, .. }) if message.ends_with(LOOSE_STRING) => {
                text = indent_string(&text, line);
            }
            outcome => return outcome,
        }
    }
    rewrite(&text)
}

/// CloudFormation lets a quoted string go on at any indentation, and YAML's standard does not.
/// This indents the rest of the one that starts on `first_line`.
fn indent_string(text: &str, first_line: usize) -> String {
    let (mut indented, mut width, mut is_inside) = (String::new(), 0, false);
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        indented += &" ".repeat(if is_inside { width } else { 0 });
        indented += line;
        is_inside &= !line.trim_end().ends_with(['"', '\'']);
        if number == first_line {
            (width, is_inside) = (line.find(['"', '\'']).unwrap_or(0).min(DEEPEST) + 1, true);
        }
    }
    indented
}

fn rewrite(text: &str) -> Result<String, Problem> {
    let mut json = JsonLines { text: "[".to_owned(), breaks: 0 };
    let (mut open, mut anchors, mut aliased) = (Vec::<Open>::new(), BTreeMap::new(), 0);
    for event in Parser::new_from_str(text) {
        let broken = |error: saphyr_parser::ScanError| {
            fault(error.marker().line(), format!("the YAML breaks here: {}", error.info()))
        };
        let (event, span) = event.map_err(broken)?;
        let line = span.start.line();
        let anchor = match event {
            Event::Scalar(_, _, anchor, _)
            | Event::MappingStart(anchor, _)
            | Event::SequenceStart(anchor, _) => anchor,
            Event::Alias(_) => 0,
            Event::MappingEnd | Event::SequenceEnd => {
                let Some(ended) = open.pop() else { continue };
                json.text.push(if ended.is_mapping { '}' } else { ']' });
                anchors.insert(ended.anchor, ended.start..json.text.len());
                continue;
            }
            _ => continue,
        };
        let is_key = open.last_mut().is_some_and(|parent| {
            let is_key = parent.wants_key;
            parent.wants_key = parent.is_mapping && !is_key;
            is_key
        });
        json.begin(line);
        let start = json.text.len();
        match event {
            Event::Scalar(name, ..) if is_key => json.text += &(super::json::quoted(&name) + ":"),
            _ if is_key => return Err(fault(line, "a key is not plain text")),
            Event::Scalar(value, _, _, tag) => {
                let function = tag.filter(|tag| !tag.is_yaml_core_schema());
                if let Some(function) = &function {
                    json.text.push('{');
                    json.key(line, &function.suffix);
                }
                json.string(&value);
                json.text.extend(function.map(|_| '}'));
                anchors.insert(anchor, start..json.text.len());
            }
            Event::Alias(anchor) => {
                let copy =
                    anchors.get(&anchor).map_or("null", |range| &json.text[range.clone()]).replace('\n', "");
                aliased += copy.len();
                if aliased > ALIAS_BYTES {
                    return Err(fault(line, "its aliases grow past the limit of 16 MB"));
                }
                json.text += &copy;
            }
            _ if open.len() == DEEPEST => return Err(too_deep(line)),
            _ => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                json.text.push(if is_mapping { '{' } else { '[' });
                open.push(Open { is_mapping, wants_key: is_mapping, anchor, start });
            }
        }
    }
    Ok(json.text + "]")
}
