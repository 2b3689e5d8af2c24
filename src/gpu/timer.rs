//! The time that the GPU takes over some draws.
#![allow(unsafe_code)]

use super::{Context, Error};
use glow::HasContext;
use std::ffi::c_void;
use std::time::{Duration, Instant};

/// Where the driver lacks OpenGL 4.5's functions, as Apple's does, glow calls an extension's function in its place.
type GetQueryResult = unsafe extern "system" fn(u32, u32, *mut u64);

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
        // SAFETY: the context is current at each call, and the query is its own. OpenGL 3.3 has the function with this
        // signature, and it writes one number.
        unsafe {
            let query = self.gl().create_query()?;
            self.gl().begin_query(glow::TIME_ELAPSED, query);
            let result = work();
            let gl = self.gl();
            gl.end_query(glow::TIME_ELAPSED);
            let get = std::mem::transmute::<*const c_void, GetQueryResult>(self.gpu.function(c"glGetQueryObjectui64v"));
            let mut nanoseconds = 0;
            get(query.0.get(), glow::QUERY_RESULT, &mut nanoseconds);
            gl.delete_query(query);
            Ok((result, Duration::from_nanos(nanoseconds)))
        }
    }
}
