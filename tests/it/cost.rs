//! `fescue profile`, and what the window shows of cost.

mod counts;
mod shares;
mod window;

use crate::support::{CAN_POSE, Folder, pose_as};
use serde_json::Value;

/// Mesa can play a driver with no storage buffers and no clock, as on macOS.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Driver {
    Newest,
    Old,
}

const DRIVERS: [Driver; 2] = [Driver::Newest, if CAN_POSE { Driver::Old } else { Driver::Newest }];

/// At 16 by 16 unless the arguments give a size.
#[track_caller]
fn profile(folder: &Folder, driver: Driver, arguments: &str) -> Value {
    let mut command = folder.command();
    if driver == Driver::Old {
        pose_as(&mut command, "4.1");
    }
    command.args(["profile", "--json"]).args(arguments.split(' '));
    if !arguments.contains("--size") {
        command.args(["--size", "16x16"]);
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(found["estimated"], driver == Driver::Old, "{arguments}: {found}");
    found
}

#[track_caller]
fn line<'a>(found: &'a Value, file: &str, number: usize) -> &'a Value {
    let is_it = |row: &&Value| row["line"] == number && (row["file"] == file || row["section"] == file);
    found["lines"].as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("no {file}:{number} in {found}"))
}

#[track_caller]
fn runs(found: &Value, file: &str, number: usize) -> u64 {
    line(found, file, number)["runs"].as_u64().unwrap()
}

#[track_caller]
fn function<'a>(found: &'a Value, name: &str) -> &'a Value {
    let is_it = |row: &&Value| row["name"] == name;
    found["functions"].as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("no {name} in {found}"))
}
