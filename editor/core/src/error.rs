//! The one error that commands return.

use std::{fmt::Display, io, path::Path};

use serde::{Deserialize, Serialize};
use weft_import::ImportError;
use weft_link::LinkState;
use weft_net::{Node, ReplicaError};
use weft_store::StoreError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What happened, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

/// For programs. Codes may be added; none changes its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The input is wrong in itself.
    Invalid,
    /// The input names something that is not there.
    NotFound,
    /// The input is sound, and the project is not in a state to take it.
    Refused,
    /// A merge has conflicts that nobody has settled.
    Conflicts,
    NotAProject,
    BadTicket,
    BadAsset,
    Denied,
    InviteExpired,
    VersionTooOld,
    Unreachable,
    DiskFull,
    Io,
    Graphics,
    Usage,
    /// Whoever asked for the work has called it off.
    Cancelled,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorCode::Invalid, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    pub fn refused(message: impl Display) -> Self {
        Self::new(ErrorCode::Refused, message)
    }

    pub fn io(path: &Path, error: io::Error) -> Self {
        Self::from(error).at(path.display())
    }

    /// Why `node` is level with nobody: what a peer said, or else `silence`.
    pub(crate) fn unreached(node: &Node, silence: &str) -> Self {
        let troubled = node.current_statuses().into_values().filter(|status| status.problem.is_some());
        let Some(status) = troubled.max_by_key(|status| status.state()) else {
            return Self::new(ErrorCode::Unreachable, silence);
        };
        let code = match status.state() {
            LinkState::AccessDenied => ErrorCode::Denied,
            LinkState::InviteExpired => ErrorCode::InviteExpired,
            LinkState::VersionTooOld => ErrorCode::VersionTooOld,
            _ => ErrorCode::Unreachable,
        };
        Self::new(code, status.problem.unwrap_or_default())
    }

    /// The message for someone who did not write the transaction as JSON.
    pub fn without_op_path(&self) -> &str {
        let rest = self.message.strip_prefix("ops[").and_then(|rest| rest.split_once(": "));
        rest.map_or(&self.message, |(_, message)| message)
    }

    /// Says where: a file, or a path into some JSON.
    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, NotFound, QuotaExceeded, StorageFull};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => StoreError::Full.into(),
            NotFound => Self::not_found(error),
            _ => Self::new(ErrorCode::Io, error),
        }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Self::new(if matches!(error, StoreError::Full) { ErrorCode::DiskFull } else { ErrorCode::Io }, error)
    }
}

impl From<ReplicaError> for Error {
    fn from(error: ReplicaError) -> Self {
        match error {
            ReplicaError::Store(error) => error.into(),
            ReplicaError::NotAllowed(_) => Self::new(ErrorCode::Denied, error),
            _ => Self::new(ErrorCode::Io, error),
        }
    }
}

impl From<ImportError> for Error {
    fn from(error: ImportError) -> Self {
        Self::new(if error.is_cancelled() { ErrorCode::Cancelled } else { ErrorCode::BadAsset }, error)
    }
}

macro_rules! from_error {
    ($($type:ty => $code:ident,)*) => {$(
        impl From<$type> for Error {
            fn from(error: $type) -> Self {
                Self::new(ErrorCode::$code, error)
            }
        }
    )*};
}

from_error! {
    weft_doc::Malformed => Invalid,
    weft_format::NoSuchEntity => NotFound,
    weft_format::PatchError => Refused,
    weft_link::BadLocator => Invalid,
    weft_link::BadTicket => BadTicket,
    weft_link::Overreach => Denied,
    weft_link::LinkError => Unreachable,
    weft_link::UnknownNetwork => Usage,
}
