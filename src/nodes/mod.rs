//! What a NodeManager does.
