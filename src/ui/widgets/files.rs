//! Files that people pick or drop.

use leptos::prelude::*;
use web_sys::{Event, File, FileList, HtmlInputElement};

pub fn listed_files(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

/// Takes the files of an input's `change`, so that picking the same ones again is a change too.
pub fn picked_files(event: &Event) -> Vec<File> {
    let input = event_target::<HtmlInputElement>(event);
    let files = listed_files(input.files());
    input.set_value("");
    files
}
