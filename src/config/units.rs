//! The units in which amounts of resources are written.

/// Each unit that Hadoop knows, as a base and its power.
const UNITS: [(&str, i128, i32); 15] = [
    ("p", 1000, -4),
    ("n", 1000, -3),
    ("u", 1000, -2),
    ("m", 1000, -1),
    ("", 1000, 0),
    ("k", 1000, 1),
    ("M", 1000, 2),
    ("G", 1000, 3),
    ("T", 1000, 4),
    ("P", 1000, 5),
    ("Ki", 1024, 1),
    ("Mi", 1024, 2),
    ("Gi", 1024, 3),
    ("Ti", 1024, 4),
    ("Pi", 1024, 5),
];

pub fn is_known(unit: &str) -> bool {
    fraction(unit).is_some()
}

/// `amount` in another unit, cut towards zero. Agrees with Hadoop's `UnitsConversionUtil`.
pub fn convert(amount: i64, from: &str, to: &str) -> Option<i64> {
    let (from, to) = (fraction(from)?, fraction(to)?);
    (i128::from(amount).checked_mul(from.0 * to.1)? / (from.1 * to.0)).try_into().ok()
}

fn fraction(unit: &str) -> Option<(i128, i128)> {
    let &(_, base, power) = UNITS.iter().find(|known| known.0 == unit)?;
    let size = base.pow(power.unsigned_abs());
    Some(if power < 0 { (1, size) } else { (size, 1) })
}

/// Parts `10Gi` into `10` and `Gi`.
pub(super) fn split(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len())
}
