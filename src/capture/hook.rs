//! The script that runs in the page, from the modules of `assets/capture`.

use serde::Deserialize;

macro_rules! modules {
    ($($name:literal),*) => { [$(include_str!(concat!("../../assets/capture/", $name, ".js"))),*] };
}

/// Each comes after those whose constants it reads while it loads.
const MODULES: [&str; 20] = modules![
    "clock",
    "intercept",
    "context",
    "state",
    "buffers",
    "surfaces",
    "textures",
    "targets",
    "programs",
    "log",
    "operations",
    "geometry",
    "coverage",
    "texels",
    "prune",
    "tracks",
    "objects",
    "report",
    "live",
    "main"
];

/// One classic script, since a module would run only after the page's own scripts.
pub fn script() -> String {
    let mut script = String::from("(() => {\n\"use strict\";\n");
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        if !line.starts_with("import ") {
            script += line.strip_prefix("export ").unwrap_or(line);
            script.push('\n');
        }
    }
    script + "})();"
}

/// An expression that calls one of the hook's methods. `arguments` is a list.
pub fn call(method: &str, arguments: &serde_json::Value) -> String {
    format!("window[Symbol.for(\"fescue\")]().{method}(...{arguments})")
}

/// What the hook's `status` gives.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub is_loaded: bool,
    /// Whether anything reached a canvas, if only a clear.
    pub has_frame: bool,
    pub has_draws: bool,
    pub has_lost_context: bool,
    pub keeps_own_clock: bool,
    pub has_worker_canvas: bool,
    /// How many programs the page has linked.
    pub programs: u64,
}
