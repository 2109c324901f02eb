//! `weft validate`.

use serde::Serialize;
use weft_core::{
    Error, Result,
    commands::{Validate, Validation},
};

use crate::context::Context;

/// A failed check is still one JSON value: the report, with the error in it.
#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    validation: Validation,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl Context {
    pub(crate) fn validate(&self) -> Result<()> {
        let validation = self.call(Validate::default())?;
        self.output.warn(&validation.warnings.iter().map(ToString::to_string).collect::<Vec<_>>());
        validation.errors.iter().for_each(|finding| self.output.complain(&finding.to_string()));
        self.check_failed.set(!validation.valid);
        let error = validation.errors.first().map(Error::invalid);
        self.output.print(&Report { validation, error }, |Report { validation, .. }| {
            let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
            format!(
                "Found {} and {}.",
                count(validation.errors.len(), "error"),
                count(validation.warnings.len(), "warning")
            )
        })
    }
}
