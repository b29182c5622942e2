//! Whether an answer is good news or bad.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Warning,
    Danger,
}

impl Tone {
    /// Its class in the style sheets.
    pub fn class(self) -> &'static str {
        ["", "good", "warning", "danger"][self as usize]
    }
}
