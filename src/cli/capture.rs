//! `fescue capture`

use super::arguments::{finite, size};
use super::report::{Failure, say};
use crate::capture::{Cancel, Captured, Error, Options, Page, Session, check_folder};
use clap::Args;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Args)]
pub struct Capture {
    /// An HTML file, a folder with one, or a dev server's address
    #[arg(value_name = "PAGE|URL")]
    page: String,
    /// The folder to write the scene into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The project's folder: what is served, and where your shader files are [default: the page's]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// The size of the browser's page [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// How long the page runs once it has loaded [default: until it draws and has stopped loading things]
    #[arg(long, value_name = "SECONDS", value_parser = seconds::<3600>)]
    wait: Option<Duration>,
    /// How much of its motion to record [default: 4]
    #[arg(long, value_name = "SECONDS", value_parser = seconds::<60>)]
    record: Option<Duration>,
    /// Show the page's own colour through the canvas, in place of black
    #[arg(long)]
    backdrop: bool,
    /// Give up on a page that does not answer for this long [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds::<3600>)]
    timeout: Option<Duration>,
}

impl Capture {
    pub fn run(self) -> Result<(), Failure> {
        let captured = self.capture().map_err(|error| error.to_string())?;
        let moved = captured.moved_aside.iter().map(|it| format!("An edited file was moved to {}.", it.display()));
        for note in captured.notes.iter().cloned().chain(moved) {
            let _ = writeln!(std::io::stderr(), "note: {note}");
        }
        let [width, height] = captured.size;
        let draws = captured.draws();
        say(format!(
            "Captured {draws} at {width}x{height} into {}. Open that folder with fescue.",
            self.output.display()
        ));
        Ok(())
    }

    fn capture(&self) -> Result<Captured, Error> {
        let page = Page::find(&self.page, Path::new("."), self.root.as_deref())?;
        check_folder(&self.output)?;
        let usual = Options::default();
        let options = Options {
            size: self.size.unwrap_or(usual.size),
            record: self.record.unwrap_or(usual.record),
            timeout: self.timeout.unwrap_or(usual.timeout),
            backdrop: self.backdrop,
            ..usual
        };
        let cancel = Cancel::default();
        let interrupted = cancel.clone();
        crate::export::on_interrupt(move || interrupted.cancel());
        let session = Session::open(&page, options, cancel)?;
        session.wait(self.wait)?;
        session.capture(&self.output, &Cancel::default(), &|_| {})
    }
}

fn seconds<const MOST: u32>(text: &str) -> Result<Duration, String> {
    let seconds = finite(text)?;
    if (0.0..=MOST.into()).contains(&seconds) {
        Ok(Duration::from_secs_f64(seconds))
    } else {
        Err(format!("it must be from 0 to {MOST}"))
    }
}
