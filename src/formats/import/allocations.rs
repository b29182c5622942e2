//! The Fair Scheduler's allocation file, `fair-scheduler.xml`.

use super::part::{Allocations, Part, Source};
use crate::editing::allocations::is_setting;
use crate::formats::privacy;
use crate::formats::syntax::xml::{Event, XmlReader};
use crate::scenario::{Place, Problem, Severity};

pub fn read(text: &str, part: &mut Part) -> Result<(), Problem> {
    part.format = "Fair Scheduler allocation file";
    take(text, Source::File, part).map_err(|problem| Problem {
        message: format!("Hadoop would refuse this file: {}", problem.message),
        ..problem
    })
}

/// The text of an allocation file as an import keeps it. Text that is not well formed is treated as free text.
pub fn without_private_words(text: &str) -> String {
    let mut part = Part::default();
    let public = take(text, Source::File, &mut part).ok().and(part.allocations);
    public.map_or_else(|| privacy::free_text(text), |public| public.text)
}

/// Keeps the text as it is, but for what looks like a secret or a host.
pub fn take(text: &str, source: Source, part: &mut Part) -> Result<(), Problem> {
    let (mut reader, mut open) = (XmlReader::new(text), Vec::new());
    let mut public = Allocations { text: String::new(), source, hidden: 0 };
    let mut copy = |written: &str, safe: String| {
        public.hidden += u32::from(safe != written);
        public.text += &safe;
    };
    let mut copied = 0;
    while let Some(event) = reader.next()? {
        let (between, written) = (&text[copied..reader.span.start], &text[reader.span.clone()]);
        copy(between, privacy::free_text(between));
        copied = reader.span.end;
        let safe = match event {
            Event::Start(tag, _) => {
                open.push(tag);
                if tag == "include" {
                    let message = "It includes another file, which Headroom does not read. Put that file's elements in its place.";
                    part.problems.push(Problem::new(Severity::Warning, Place::Line(reader.line), message));
                }
                let is_named = matches!(tag, "queue" | "pool" | "rule");
                if is_named || tag == "user" && !written.contains('@') {
                    written.to_owned()
                } else {
                    privacy::free_text(written)
                }
            }
            Event::Text(content) => match open.last().copied().unwrap_or_default() {
                tag if tag.starts_with("acl") => privacy::without_principals(written),
                tag if is_setting(tag) || content.trim().is_empty() => written.to_owned(),
                tag if privacy::is_private(tag, "") => privacy::HIDDEN.to_owned(),
                _ => privacy::free_text(written),
            },
            Event::End(_) => {
                open.pop();
                written.to_owned()
            }
        };
        copy(written, safe);
    }
    copy(&text[copied..], privacy::free_text(&text[copied..]));
    if public.hidden > 0 {
        part.note(format!(
            "In the allocation file, what looks like a host or a secret has become {}. An export into your own file keeps it.",
            privacy::HIDDEN
        ));
    }
    if part.allocations.as_ref().is_none_or(|earlier| earlier.source <= source) {
        part.allocations = Some(public);
    }
    Ok(())
}
