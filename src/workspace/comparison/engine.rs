//! The engine that draws A. It has no thread until the first comparison, and no process between comparisons.

use crate::engine::client::{Client, Deadlines, Event, Submission};
use crate::engine::{Epoch, Request, Serial};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Each of its epochs has one plan.
pub(super) const SERIAL: Serial = 1;

/// As the methods of a [`Client`].
pub enum HeldOrder {
    Request(Epoch, Box<Request>),
    Submit(Epoch, Submission),
    Stop(Epoch),
}

pub struct HeldEngine {
    client: OnceLock<Client>,
    binary: PathBuf,
    wake: Arc<dyn Fn(Duration) + Send + Sync>,
}

impl HeldEngine {
    pub fn new(binary: PathBuf, wake: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        Self { client: OnceLock::new(), binary, wake: Arc::new(wake) }
    }

    pub fn obey(&self, order: HeldOrder) {
        let client = self.client.get_or_init(|| {
            let wake = self.wake.clone();
            Client::start(self.binary.clone(), Deadlines::default(), move |can_wait| wake(can_wait))
        });
        match order {
            HeldOrder::Request(epoch, request) => client.request(epoch, SERIAL, &request),
            HeldOrder::Submit(epoch, submission) => client.submit(epoch, submission),
            HeldOrder::Stop(epoch) => client.stop(epoch),
        }
    }

    pub fn events(&self) -> Vec<(Epoch, Event)> {
        self.client.get().map(Client::events).unwrap_or_default()
    }

    pub fn process_id(&self) -> Option<u32> {
        self.client.get()?.process_id()
    }
}
