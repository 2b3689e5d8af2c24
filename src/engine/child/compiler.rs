//! A thread that loads assets and compiles programs, as far as their first draw.

use super::desk::Lane;
use super::{Office, process, wait};
use crate::engine::render::warm;
use crate::gpu::Context;
use parking_lot::MutexGuard;
use std::cell::LazyCell;
use std::time::Duration;

/// How long after a job the thread prepares for the next: the new picture comes first.
const BREATHER: Duration = Duration::from_millis(300);

/// An `eager` thread has its contexts ready before the first plan comes.
pub fn run(office: &Office, lane: Lane, eager: bool) -> ! {
    if lane == Lane::Background {
        process::give_way();
    }
    let (gpu, library) = office.graphics.wait();
    let gl: LazyCell<Context, _> = LazyCell::new(|| gpu.context().expect("the driver gave no second context"));
    if eager {
        LazyCell::force(&gl);
        library.stock();
    }
    let mut stocked = true;
    let mut desk = office.desk.lock();
    loop {
        match desk.take_job(lane) {
            Ok(job) => {
                MutexGuard::unlocked(&mut desk, || {
                    library.fill(&gl, &job.loaded, job.part, |bound| _ = warm(&gl, &job.loaded, job.part, bound));
                    office.update(|desk| desk.finish_job(job));
                });
                stocked = false;
            }
            Err(None) if !stocked => {
                wait(&office.to_compile, &mut desk, Some(BREATHER));
                if !desk.has_jobs() {
                    MutexGuard::unlocked(&mut desk, || library.stock());
                    stocked = true;
                }
            }
            Err(limit) => wait(&office.to_compile, &mut desk, limit),
        }
    }
}
