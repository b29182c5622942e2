//! Keeps passwords, keytabs and host names out of a scenario, since a scenario goes into links.

use std::net::Ipv4Addr;

/// Parts of a key or of a word that mark a secret.
const SECRETS: [&str; 8] =
    ["passw", "passphrase", "secret", "keytab", "credential", "token", "principal", "apikey"];
/// Whole words of a key that mark one.
const SECRET_WORDS: [&str; 6] = ["pw", "pwd", "pass", "key", "keystore", "realm"];
/// Whole words of a key whose value is a place on the network.
const PLACES: [&str; 12] = [
    "host", "hosts", "hostname", "fqdn", "address", "addr", "ip", "url", "uri", "endpoint", "quorum",
    "server",
];
/// Endings of host names, besides those of two letters.
const DOMAINS: [&str; 16] = [
    "com",
    "net",
    "org",
    "edu",
    "gov",
    "local",
    "localdomain",
    "internal",
    "lan",
    "corp",
    "cloud",
    "site",
    "example",
    "invalid",
    "intra",
    "private",
];
const HIDDEN: &str = "[hidden]";

/// Whether a key's name or its value suggests a secret, a host or a path on one.
pub fn is_private(key: &str, value: &str) -> bool {
    let key = key.to_ascii_lowercase();
    let has_word = |words: &[&str]| key.split(['.', '-', '_']).any(|word| words.contains(&word));
    let is_number = value.trim().parse::<f64>().is_ok();
    SECRETS.iter().any(|secret| key.contains(secret))
        || has_word(&SECRET_WORDS)
        || has_word(&PLACES) && !is_number
        || value.split([',', ' ']).any(|word| is_place(word) || word.ends_with(".keytab"))
}

/// Whether a word is a URL, a principal, an IP address or a host's full name.
fn is_place(word: &str) -> bool {
    let is_name = |character: char| character.is_ascii_alphanumeric() || matches!(character, '.' | '-');
    word.contains("://")
        || word.contains('/') && word.contains('@')
        || word.split(|next| !is_name(next)).any(is_host)
}

fn is_host(name: &str) -> bool {
    let name = name.trim_matches(['.', '-']);
    let is_ec2 = name.strip_prefix("ip-").is_some_and(|ip| ip.replace('-', ".").parse::<Ipv4Addr>().is_ok());
    let has_domain = name.rsplit_once('.').is_some_and(|(rest, ending)| {
        let is_country = ending.len() == 2 && ending.bytes().all(|letter| letter.is_ascii_lowercase());
        let is_script = matches!(ending, "py" | "sh" | "gz");
        DOMAINS.contains(&ending) && !rest.is_empty()
            || is_country && !is_script && rest.contains('.') && !rest.contains("..")
    });
    is_ec2 || has_domain || name.parse::<Ipv4Addr>().is_ok()
}

/// A name without the words that are secrets or places. Apps are often named by their command line.
/// `host` is one that is known to be near it.
pub fn name(text: &str, host: &str) -> String {
    let mut follows_secret = false;
    let words =
        text.split(|next: char| next.is_whitespace() || next.is_control()).filter(|word| !word.is_empty());
    let words = words.take(40).map(|word| {
        let lower = word.to_ascii_lowercase();
        let names_secret = SECRETS.iter().any(|secret| lower.contains(secret)) || lower.contains("pwd");
        let is_known =
            !host.is_empty() && word.split([':', '/', '@', '=', ',', '(', ')']).any(|part| part == host);
        let holds_secret = names_secret
            && (word.trim_end_matches(['=', ':']).contains(['=', ':', '/']) || word.ends_with(".keytab"));
        let is_hidden = follows_secret || holds_secret || is_known || is_place(word);
        let is_key = word.starts_with('-') || word.ends_with(['=', ':']) || lower == "password";
        follows_secret = names_secret && !holds_secret && is_key || follows_secret && word == "=";
        if is_hidden { HIDDEN } else { word }
    });
    words.collect::<Vec<_>>().join(" ").chars().take(120).collect()
}

/// A setting in which `hive/host@REALM` has become `hive/[hidden]`.
pub fn without_principals(value: &str) -> String {
    const SEPARATORS: [char; 6] = [',', ' ', ':', ';', '=', '"'];
    let public = |word: &str| match word.split_once('/').filter(|(_, rest)| rest.contains('@')) {
        Some((name, _)) => [name, "/", HIDDEN, &word[word.trim_end_matches(SEPARATORS).len()..]].concat(),
        None => word.to_owned(),
    };
    value.split_inclusive(SEPARATORS).map(public).collect()
}

/// A user's short name, without a Kerberos principal's host and realm.
pub fn user(text: &str) -> String {
    text.split(['/', '@']).next().unwrap_or_default().to_owned()
}

/// A pool's name, unless it is a host's.
pub fn pool(text: Option<String>) -> String {
    let is_plain = |name: &String| !name.contains('.') && !is_place(name) && !name.contains(char::is_control);
    text.filter(is_plain).unwrap_or_else(|| "worker".to_owned())
}
