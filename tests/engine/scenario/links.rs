use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use headroom::scenario::link::{Link, Selection, View, decode, encode};
use serde_json::json;

use super::{read, sample, sample_with};

fn link() -> Link {
    Link::from(read(&sample()).unwrap())
}

/// A link made as docs/scenario.md describes, without `encode`.
fn link_to(json: &[u8]) -> String {
    format!("#v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 1)))
}

#[test]
fn a_link_holds_the_scenario_the_view_and_the_pinned_scenario() {
    let selection = Some(Selection::Queue("root.default".to_owned()));
    let view = View { cursor_s: Some(0), selection, window_s: Some((5, 40)), ..View::default() };
    let full = Link { view, pinned: read(&sample_with("/duration_s", json!(5))).ok(), ..link() };
    assert_eq!(decode(&encode(&full).unwrap()), Ok(full));
}

#[test]
fn a_link_opens_as_people_paste_it() {
    let fragment = encode(&link()).unwrap();
    let (head, tail) = fragment.split_at(40);
    let address = format!("https://example.org/headroom/?a=1{fragment}");
    for pasted in [&address, &fragment[1..], &format!("<{address}>.\n"), &format!("{head}\r\n {tail}")] {
        assert_eq!(decode(pasted), Ok(link()), "{pasted}");
    }
}

#[test]
fn a_link_cut_anywhere_is_said_to_be_cut_off() {
    let fragment = encode(&link()).unwrap();
    for length in 2..fragment.len() {
        let message = decode(&fragment[..length]).unwrap_err().message;
        assert!(message.contains("cut off"), "{length}: {message}");
    }
}

#[test]
fn a_mistyped_link_never_opens_as_another_scenario() {
    let fragment = encode(&link()).unwrap();
    for at in 4..fragment.len() {
        for typo in ["A", "z", "é"] {
            let opened = decode(&format!("{}{typo}{}", &fragment[..at], &fragment[at + 1..]));
            assert!(opened.is_err() || opened == Ok(link()), "{typo} at {at}");
        }
    }
}

#[test]
fn a_newer_link_or_scenario_is_said_to_be_so() {
    let newer_scenario = link_to(br#"{"scenario": {"galaxies": [], "version": 2}}"#);
    for newer in ["#v2.abc", "#v10.", &newer_scenario] {
        assert!(decode(newer).unwrap_err().message.contains("newer version"), "{newer}");
    }
}

#[test]
fn a_view_from_a_later_release_still_opens() {
    let json = json!({ "scenario": sample(), "view": { "tilt": 3 } });
    assert_eq!(decode(&link_to(json.to_string().as_bytes())), Ok(link()));
}

#[test]
fn limits_hold_in_links() {
    assert!(decode(&link_to(&vec![b' '; (16 << 20) + 1])).unwrap_err().message.contains("16 MB"));
    let json = json!({ "scenario": sample_with("/node_groups/0/count", json!(20_001)) });
    assert!(decode(&link_to(json.to_string().as_bytes())).unwrap_err().message.contains("20,000"));
    let mut large = link();
    large.scenario.name = "n".repeat(16 << 20);
    assert!(encode(&large).unwrap_err().message.contains("too large for a link"));
}
