//! Reads runs: series, summaries, explanations, fixes and plans.
