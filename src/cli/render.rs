//! `fescue render`

use super::arguments::{Loaded, Target, finite, size};
use super::report::Failure;
use crate::build::Variant;
use crate::engine::{Inputs, View};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    target: Target,
    /// The file to write
    #[arg(short, value_name = "FILE")]
    output: PathBuf,
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    size: [u32; 2],
    /// In seconds
    #[arg(long, value_name = "T", value_parser = finite, default_value = "0", allow_negative_numbers = true)]
    time: f64,
}

impl Render {
    pub fn run(self) -> Result<(), Failure> {
        let build = self.target.build_or_report()?;
        let mut loaded = Loaded::new(&build, &Variant::default())?;
        let picture =
            loaded.attempt(|engine| engine.render(&Inputs::at_time(self.size, self.time, 60.0), &View::default()))?;
        loaded.report(&loaded.engine.notes())?;
        Ok(picture.save(&self.output).map_err(|error| format!("{}: {error}", self.output.display()))?)
    }
}
