use std::fs::{self, File};
use std::process::{Command, Output};

use headroom::scenario::link::decode;
use serde_json::json;
use tempfile::NamedTempFile;

use super::{read, sample, sample_with};

fn link_command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_headroom"));
    command.arg("link");
    command
}

fn file_of(scenario: &serde_json::Value) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, scenario.to_string()).unwrap();
    file
}

fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn link_prints_the_fragment_of_a_file_or_of_standard_input() {
    let file = file_of(&sample());
    let named = link_command().arg(file.path()).output().unwrap();
    let piped = link_command().arg("-").stdin(File::open(&file).unwrap()).output().unwrap();
    assert_eq!(named, piped);
    let fragment = String::from_utf8(named.stdout).unwrap();
    assert!(fragment.starts_with("#v1."));
    assert_eq!(decode(&fragment).map(|link| link.scenario), read(&sample()));
}

#[test]
fn bad_input_exits_with_1_and_names_the_file_and_the_place() {
    let file = file_of(&sample_with("/apps/0/user", json!("")));
    let output = link_command().arg(file.path()).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(errors(&output).starts_with(&format!("{}: error: apps[0].user: ", file.path().display())));
}

#[test]
fn a_file_over_the_limit_is_refused_by_its_size() {
    let file = NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    assert!(errors(&link_command().arg(file.path()).output().unwrap()).contains("limit of 256 MB"));
}

#[test]
fn bad_usage_exits_with_2() {
    assert_eq!(link_command().output().unwrap().status.code(), Some(2));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let file = file_of(&sample());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = link_command().arg(file.path()).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), errors(&output)), (Some(0), String::new()));
}
