//! What an import left out or replaced.

const LISTED: usize = 100;

/// Each warning once, in the order that they arose.
#[derive(Default)]
pub(crate) struct Warnings(Vec<String>);

impl Warnings {
    pub(crate) fn add(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.0.len() > LISTED || self.0.contains(&warning) {
            return;
        }
        self.0.push(if self.0.len() < LISTED { warning } else { "further warnings are not listed".to_owned() });
    }

    pub(crate) fn into_list(self) -> Vec<String> {
        self.0
    }
}
