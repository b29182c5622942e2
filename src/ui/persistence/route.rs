//! What an address opens: `#v1.…`, `#lesson.NAME`, `#example.NAME`, or a large scenario that this browser keeps.

use super::storage::{BrowserStorage, local_storage, session_storage};
use super::{OpenScenario, Tab, address, fragments, large};
use crate::scenario::link::{self, Link};
use crate::ui::document::Document;
use crate::ui::store::new_document_id;
use crate::ui::{examples, lessons};

const NOT_IN_THIS_BROWSER: &str = "This address stands for a scenario that was too large for a link, and this \
    browser does not have it. Open it from a file.";

/// What the page opens on: what the address holds, or else the latest work, or else an example.
pub struct Startup {
    pub(super) tab: Tab<BrowserStorage>,
    /// Why it is not what the address asked for.
    pub(super) warning: Option<String>,
    /// Whether the address asked for nothing, and this browser has no work.
    pub is_new_visitor: bool,
    document: Document,
}

impl Startup {
    pub async fn read() -> Self {
        let (mut tab, fragment) = (Tab::new(local_storage(), session_storage()), address::fragment());
        let asked = tab.resolve(address::document_id_at_startup(), &fragment, new_document_id());
        let mut opened = read(tab.as_stored(&asked), asked).await;
        let warning = opened.as_ref().err().filter(|_| !fragment.is_empty()).cloned();
        if opened.is_err()
            && let Some(latest) = tab.recent().first()
        {
            opened = read(None, tab.resolve(None, &latest.fragment, new_document_id())).await;
        }
        let is_new_visitor = opened.is_err() && fragment.is_empty();
        let document = match opened {
            Ok((open, document)) => {
                tab.insert(open);
                document
            }
            Err(_) => Document::new(new_document_id(), examples::ALL[0].scenario().into(), false),
        };
        Self { tab, warning, is_new_visitor, document }
    }

    pub fn document(&self) -> Document {
        self.document.clone()
    }
}

/// Reads the scenario that `open` stands for. Another tab's edit of a large scenario replaces its contents
/// in the browser's cache, and then it is read `as_stored`.
pub async fn read(
    as_stored: Option<OpenScenario>,
    open: OpenScenario,
) -> Result<(OpenScenario, Document), String> {
    let (open, link) = match (read_fragment(&open.fragment).await, as_stored) {
        (Err(_), Some(stored)) => (stored.clone(), read_fragment(&stored.fragment).await?),
        (link, _) => (open, link?),
    };
    let document = Document::new(open.id, link, open.is_own());
    Ok((open, document))
}

async fn read_fragment(fragment: &str) -> Result<Link, String> {
    let built_in = |all: &[examples::Example], kind: &str, name: &str| {
        let found = all.iter().find(|example| example.name == name);
        found
            .map(|example| example.scenario().into())
            .ok_or_else(|| format!("This link names {kind} that does not exist."))
    };
    match fragment.split_once('.') {
        Some(("#lesson", name)) => built_in(lessons::ALL, "a lesson", name),
        Some(("#example", name)) => built_in(examples::ALL, "an example", name),
        _ if large::is_large(fragment) => large::get(fragment).await.ok_or(NOT_IN_THIS_BROWSER.to_owned()),
        _ => link::decode(fragments::contents(fragment)).map_err(|problem| problem.message),
    }
}
