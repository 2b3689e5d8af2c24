//! `fescue check`

use super::arguments::{Loaded, Target};
use super::report::{self, Failure, Row};
use crate::build::Variant;
use crate::source::Diagnostic;
use clap::Args;

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    target: Target,
    /// Print the problems as a JSON list
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let build = self.target.build();
        let mut diagnostics = build.diagnostics.clone();
        if !diagnostics.iter().any(Diagnostic::is_error) {
            let mut loaded = Loaded::new(&build, &Variant::default())?;
            diagnostics.extend(loaded.prepared.explain(&loaded.engine.check()));
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        if self.json {
            let rows: Vec<_> = diagnostics.iter().map(|diagnostic| Row::new(&build, diagnostic)).collect();
            report::say(serde_json::json!(rows));
        }
        report::print(&build, &diagnostics)
    }
}
