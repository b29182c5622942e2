//! What a NodeManager does: its memory monitor, CPU sharing, joining and leaving.

pub mod chance;
