//! Telling windows of an edit, or an opening, that holds the editor for a while.

use serde::Serialize;
use tokio::sync::watch;
use ts_rs::TS;

/// A transaction of fewer ops is over before anyone would read of it.
const LEAST_OPS: usize = 2000;
const STEPS: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LongEdit {
    pub label: String,
    /// Of its ops, or of the steps of opening a project. Once all are done, it is being stored.
    pub done: usize,
    pub total: usize,
}

/// The edit is over when it is dropped.
pub(crate) struct Reporter {
    windows: watch::Sender<Option<LongEdit>>,
    label: String,
}

impl Reporter {
    pub(crate) fn new(windows: &watch::Sender<Option<LongEdit>>, label: &str) -> Self {
        Self { windows: windows.clone(), label: label.to_owned() }
    }

    pub(crate) fn report(&self, done: usize, total: usize) {
        if total >= LEAST_OPS && (done == total || done.is_multiple_of(total / STEPS)) {
            self.announce(done, total);
        }
    }

    pub(crate) fn announce(&self, done: usize, total: usize) {
        self.windows.send_replace(Some(LongEdit { label: self.label.clone(), done, total }));
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.windows.send_if_modified(|edit| edit.take().is_some());
    }
}
