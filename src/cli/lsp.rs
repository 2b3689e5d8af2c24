//! `fescue lsp`

use super::arguments::{definition, dialect};
use super::report::{Failure, say};
use crate::build::Options;
use crate::project::absolute;
use clap::{Args, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
pub struct Lsp {
    /// Print the lines that set an editor up, and do not serve
    #[arg(long, value_name = "EDITOR")]
    setup: Option<Editor>,
    /// The host that the shaders were written for, where it is not recognised
    #[arg(long, value_name = "NAME", value_parser = dialect)]
    dialect: Option<String>,
    /// Also look for includes here
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=V]", value_parser = definition)]
    define: Vec<(String, String)>,
    /// Some editors add this to every server's command line
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Editor {
    #[value(alias = "nvim")]
    Neovim,
    Helix,
}

impl Lsp {
    pub fn run(self) -> Result<(), Failure> {
        match self.setup {
            Some(Editor::Neovim) => say(include_str!("../../editors/neovim.lua").trim_end()),
            Some(Editor::Helix) => say(include_str!("../../editors/helix.toml").trim_end()),
            None => {
                let include_folders = self.include.iter().map(|folder| absolute(folder)).collect();
                let options =
                    Options { include_folders, defines: self.define, dialect: self.dialect, ..Options::default() };
                crate::lsp::serve(options).map_err(|error| error.to_string())?;
            }
        }
        Ok(())
    }
}
