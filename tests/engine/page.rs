//! The parts of the page's frame that need no browser.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use headroom::scenario::{Scenario, units};
use headroom::ui::examples;
use headroom::ui::history::{History, State};
use headroom::ui::palette::{Palette, Rgb, series_color};

fn lasting(duration_s: u32) -> State {
    (Arc::new(Scenario { duration_s, ..Scenario::default() }), None)
}

#[test]
fn the_edits_of_one_gesture_are_one_step_of_undo() {
    let mut history = History::default();
    history.record(lasting(1), Some("drag"));
    history.record(lasting(2), Some("drag"));
    history.end_gesture();
    history.record(lasting(3), Some("drag"));
    assert_eq!(history.undo(lasting(4)), Some(lasting(3)));
    assert_eq!(history.undo(lasting(3)), Some(lasting(1)));
    assert_eq!(history.undo(lasting(1)), None);
    assert_eq!(history.redo(lasting(1)), Some(lasting(3)));
}

#[test]
fn an_edit_after_undo_leaves_nothing_to_redo() {
    let mut history = History::default();
    history.record(lasting(1), None);
    history.undo(lasting(2));
    assert!(history.can_redo());
    history.record(lasting(1), None);
    assert!(!history.can_redo());
}

#[test]
fn leaves_have_colours_of_their_own_in_the_order_listed() {
    let palette = Palette::of(&examples::ALL[0].scenario().properties);
    let leaves =
        ["root.etl", "root.analytics.reports", "root.analytics.adhoc"].map(|path| palette.color(path, false));
    assert_eq!(leaves, [0, 1, 2].map(|index| series_color(index, false)));
    for other in ["root.analytics", "root.created.alice", "root.created.bob"] {
        assert!(!leaves.contains(&palette.color(other, false)), "{other}");
    }
}

#[test]
fn text_on_any_queue_colour_has_the_contrast_that_wcag_asks_for() {
    let luminance = |Rgb(red, green, blue): Rgb| {
        let linear = |channel: u8| match f64::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            value => ((value + 0.055) / 1.055).powf(2.4),
        };
        0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05
    };
    for color in (0..48).map(|index| series_color(index / 2, index % 2 == 0)) {
        let ratio = luminance(color) / luminance(color.ink());
        assert!(ratio.max(1.0 / ratio) >= 4.5, "{color}");
    }
}

#[test]
fn amounts_read_as_people_say_them() {
    assert_eq!(
        [512, 1536, 14_336, 4505, 3 << 20].map(units::memory),
        ["512 MB", "1.5 GB", "14 GB", "4.4 GB", "3 TB"]
    );
    assert_eq!([0u32, 332, 7500, 259_200].map(units::duration), ["0 s", "5 min 32 s", "2 h 5 min", "3 d"]);
    assert_eq!([332, 3932, 176_732].map(units::clock), ["5:32", "1:05:32", "2d 1:05:32"]);
    assert_eq!([0.4, 0.125, 0.0004].map(units::percent), ["40%", "12.5%", "0.04%"]);
    assert_eq!([100.0, -1234.5, -0.001].map(|value| units::number(value, 1)), ["100", "-1,234.5", "0"]);
    assert_eq!([1u32, 1000].map(|count| units::plural(count, "node")), ["1 node", "1,000 nodes"]);
}

#[test]
fn the_published_schema_is_that_of_the_scenario() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("public/scenario.schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Scenario)).unwrap() + "\n";
    if env::var_os("UPDATE").is_some() {
        fs::write(&path, &schema).unwrap();
    }
    assert!(
        fs::read_to_string(&path).is_ok_and(|published| published == schema),
        "run `UPDATE=1 cargo test schema`"
    );
}
