//! The time that the GPU takes over some draws.
#![allow(unsafe_code)]

use super::{Context, Error};
use glow::HasContext;
use std::time::{Duration, Instant};

impl Context {
    /// Does `work`, and waits for it. llvmpipe's own timer misses most of a draw, so there it is the wall clock's time.
    pub fn time<R>(&self, work: impl FnOnce() -> R) -> Result<(R, Duration), Error> {
        self.finish();
        if self.gpu.driver().software {
            let started = Instant::now();
            let result = work();
            self.finish();
            return Ok((result, started.elapsed()));
        }
        // SAFETY: the context is current at each call, and the query is its own.
        unsafe {
            let query = self.gl().create_query()?;
            self.gl().begin_query(glow::TIME_ELAPSED, query);
            let result = work();
            let gl = self.gl();
            gl.end_query(glow::TIME_ELAPSED);
            let nanoseconds = gl.get_query_parameter_u64(query, glow::QUERY_RESULT);
            gl.delete_query(query);
            Ok((result, Duration::from_nanos(nanoseconds)))
        }
    }
}
