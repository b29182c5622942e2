//! Every test that needs neither Java nor a browser, as one program so that it links once.
mod models;
mod cases;
mod formats;
mod config;
mod scenario;
mod lessons;
mod page;
mod why;
mod invariants;
mod rounds;
mod editors;
mod plan;
mod results;
mod frozen;
