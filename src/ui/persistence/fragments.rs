//! A scenario whose link hides a host name or a secret is stored as two fragments: the one for the address, and
//! the one with the user's own text. Any other scenario is stored as the one fragment that serves for both.

/// No address can hold it.
const SEPARATOR: char = '\n';

/// What is stored of a scenario.
pub fn join(address: &str, contents: &str) -> String {
    format!("{address}{SEPARATOR}{contents}")
}

/// The fragment that the address shows for what is `stored`.
pub fn address(stored: &str) -> &str {
    stored.split_once(SEPARATOR).map_or(stored, |(address, _)| address)
}

/// The fragment that holds all of what is `stored`.
pub fn contents(stored: &str) -> &str {
    stored.split_once(SEPARATOR).map_or(stored, |(_, contents)| contents)
}
