//! The table's defaults alone. They are all that a run needs of it, so its texts stay out of the page's first load.

use super::FULL_KEY_TABLES as TABLES;

static DEFAULTS: [(&str, &str); TABLES[0].len() + TABLES[1].len() + TABLES[2].len()] = {
    let mut defaults = [("", ""); _];
    let (mut table, mut row, mut filled) = (0, 0, 0);
    while table < TABLES.len() {
        defaults[filled] = (TABLES[table][row].key, TABLES[table][row].default);
        (row, filled) = (row + 1, filled + 1);
        if row == TABLES[table].len() {
            (table, row) = (table + 1, 0);
        }
    }
    defaults
};

/// The default of a cluster's or a node's property, if it has one.
pub fn default_of(key: &str) -> Option<&'static str> {
    DEFAULTS.iter().find(|(known, default)| *known == key && !default.is_empty()).map(|&(_, default)| default)
}
