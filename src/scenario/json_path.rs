//! Names the field at which reading JSON has failed, such as `apps[2].stages[0].count`.
//!
//! The path is worked out from the error's line and column. Keeping track of it while a scenario is read would
//! compile the reader of every type a second time.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// The path of the value that `error` is about. It is empty for the whole document.
pub(super) fn of_error(json: &[u8], error: &serde_json::Error) -> String {
    let mut trail = Trail::default();
    let mut reader = serde_json::Deserializer::from_slice(text_up_to(json, error));
    let walked = Walk { trail: &mut trail, index: None }.deserialize(&mut reader);
    // Broken syntax is the fault of the value that holds it, and not of the last one before it.
    if error.is_eof() || walked.is_err_and(|error| error.is_syntax()) {
        trail.return_to_open_value();
    }
    trail.path.strip_prefix('.').unwrap_or_default().to_owned()
}

/// The start of `json`, cut so that the value that `error` is about is the last that has begun.
fn text_up_to<'a>(json: &'a [u8], error: &serde_json::Error) -> &'a [u8] {
    let lines_before = json.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    let end = (lines_before.map(<[u8]>::len).sum::<usize>() + error.column()).min(json.len());
    let is_incomplete =
        ["missing field", "invalid length"].iter().any(|cause| error.to_string().starts_with(cause));
    match json.split_at(end) {
        _ if !error.is_data() => &json[..end],
        // An object or a list that does not belong is refused before its bracket is read.
        (_, [b'{' | b'[', ..]) if !is_incomplete => &json[..=end],
        // A text such as a time of day is refused only once the bracket after it has been read.
        ([before @ .., b'}' | b']'], _) if !is_incomplete => before,
        (before, _) => before,
    }
}

#[derive(Default)]
struct Trail {
    /// Of the last value that has begun, with a dot before each key.
    path: String,
    /// The length of the path of the innermost value that has not ended.
    open_len: usize,
}

impl Trail {
    fn return_to_open_value(&mut self) {
        self.path.truncate(self.open_len);
    }

    fn begin(&mut self, step: &str) {
        self.return_to_open_value();
        self.path.push_str(step);
    }
}

/// Reads one value, and keeps nothing of it but the trail.
struct Walk<'a> {
    trail: &'a mut Trail,
    /// Its place, if it is in a list.
    index: Option<usize>,
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        let Self { trail, index } = self;
        if let Some(index) = index {
            trail.begin(&format!("[{index}]"));
        }
        let outer_len = std::mem::replace(&mut trail.open_len, trail.path.len());
        reader.deserialize_any(&mut *trail)?;
        trail.return_to_open_value();
        trail.open_len = outer_len;
        Ok(())
    }
}

impl<'de> Visitor<'de> for &mut Trail {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            self.begin(&format!(".{key}"));
            fields.next_value_seed(Walk { trail: self, index: None })?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut index = 0;
        while items.next_element_seed(Walk { trail: self, index: Some(index) })?.is_some() {
            index += 1;
        }
        Ok(())
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
