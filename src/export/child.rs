//! Runs a job in another process of this binary, so that a driver's crash or hang costs only the job.
//!
//! The job goes down the child's standard input, and closing that cancels it: so the child also ends
//! when its parent does. Progress and the outcome come back as lines of JSON.

use super::{Error, Job, Outcome, Progress, abandon, output, process};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The hidden argument with which the child is started. It must lead to [`serve`].
pub const SERVE_ARGUMENT: &str = "export-job";
/// How long a cancelled child has to end by itself.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
enum Message {
    Progress(Progress),
    Ended(Outcome),
}

/// Does the job that the parent sends.
pub fn serve() -> ! {
    process::lower_priority();
    crate::engine::take_children_along();
    process::on_interrupt(|| abandon(1));
    let send = |message: Message| _ = writeln!(io::stdout(), "\n{}", serde_json::json!(message));
    let outcome =
        receive().map_err(|error| Error::Failed(format!("the job did not arrive: {error}"))).and_then(|job| {
            std::thread::spawn(|| {
                _ = io::copy(&mut io::stdin(), &mut io::sink());
                abandon(1)
            });
            job.run(&|progress| send(Message::Progress(progress)))
        });
    let status = outcome.is_err().into();
    send(Message::Ended(outcome));
    abandon(status)
}

fn receive() -> io::Result<Job> {
    let mut length = [0; 8];
    io::stdin().read_exact(&mut length)?;
    let mut bytes = Vec::new();
    io::stdin().take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

/// Waits for the job, or until `cancelled` is set. `report` is called on another thread.
pub fn run(binary: &Path, job: &Job, cancelled: &AtomicBool, report: &(dyn Fn(Progress) + Sync)) -> Outcome {
    let cannot_start = |error: &dyn std::fmt::Display| Error::Failed(format!("the export cannot start: {error}"));
    let bytes = postcard::to_stdvec(job).map_err(|error| cannot_start(&error))?;
    let spawned = Command::new(binary).arg(SERVE_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| cannot_start(&error))?;
    let (mut input, messages) = (child.stdin.take(), child.stdout.take());
    // A child that does not listen has ended, which the loop below finds.
    _ = input.as_mut().map(|input| input.write_all(&[&(bytes.len() as u64).to_le_bytes(), &bytes[..]].concat()));

    let mut outcome = None;
    let status = std::thread::scope(|scope| {
        scope.spawn(|| {
            // A driver may print lines of its own.
            for line in messages.into_iter().flat_map(|it| BufReader::new(it).split(b'\n')).map_while(Result::ok) {
                match serde_json::from_slice(&line) {
                    Ok(Message::Progress(progress)) => report(progress),
                    Ok(Message::Ended(ended)) => outcome = Some(ended),
                    Err(_) => {}
                }
            }
        });
        let mut asked_at = None;
        loop {
            if let Some(status) = child.try_wait().transpose() {
                return status.map_or_else(|error| error.to_string(), |status| status.to_string());
            }
            if cancelled.load(Relaxed) {
                input = None;
                if asked_at.get_or_insert_with(Instant::now).elapsed() > GRACE {
                    _ = child.kill();
                }
            }
            std::thread::sleep(Duration::from_millis(15));
        }
    });
    outcome.unwrap_or_else(|| {
        output::sweep(&job.settings.output, child.id());
        Err(Error::Failed(match cancelled.load(Relaxed) {
            true => "it was cancelled".into(),
            false => format!("the process that draws it ended ({status})"),
        }))
    })
}
