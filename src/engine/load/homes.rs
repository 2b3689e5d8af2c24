//! A context for each program, on llvmpipe.
//!
//! llvmpipe does most of its compiling at a program's first draw, and again in every other context.
//! So a program is linked and first drawn in a context of its own, on a compiling thread. The drawing
//! thread then borrows that context for the program's draws, and never compiles.

use crate::gpu::{Context, Gpu};
use parking_lot::Mutex;
use std::sync::Arc;

pub struct Homes {
    gpu: Arc<Gpu>,
    spare: Mutex<Vec<Context>>,
}

/// Dropping it leaves the context to the next program.
pub struct Home {
    context: Mutex<Option<Context>>,
    homes: Arc<Homes>,
}

impl Homes {
    pub fn new(gpu: Arc<Gpu>) -> Arc<Self> {
        Arc::new(Self { gpu, spare: Mutex::default() })
    }

    pub fn take(self: &Arc<Self>) -> Result<Home, String> {
        let spare = self.spare.lock().pop();
        let context = spare.map_or_else(|| self.gpu.context().map(Context::private), Ok)?;
        Ok(Home { context: Mutex::new(Some(context)), homes: self.clone() })
    }

    /// Makes sure that the next program need not wait for a context.
    pub fn stock(&self) {
        if self.spare.lock().is_empty()
            && let Ok(context) = self.gpu.context()
        {
            context.release();
            self.spare.lock().push(context.private());
        }
    }
}

impl Home {
    /// Works in this context, after `from` has finished. The work is finished on return.
    pub fn visit<R>(&self, from: &Context, work: impl FnOnce(&Context) -> R) -> R {
        from.release();
        let context = self.context.lock();
        let context = context.as_ref().expect("only dropping takes the context");
        context.collect();
        let result = work(context);
        context.release();
        result
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        self.homes.spare.lock().extend(self.context.lock().take());
    }
}
