//! What can go wrong, sorted by what the caller can do about it. A refusal is an answer, and no error.

use crate::world::{IoError, IoFault, SqlError, SqlFault};
use turnback_core::wire::{apply, wire};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[apply(wire)]
#[derive(Copy)]
pub enum ErrorKind {
    /// The request is malformed, or names what is not there. Asking again will not help.
    BadRequest,
    /// Another process held the store for too long.
    Busy,
    DiskFull,
    /// The store is corrupt. `turnback doctor --repair` keeps what can be read.
    Damaged,
    /// The store was written by a later release.
    NewerFormat,
    Failure,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into() }
    }

    pub fn bad_request(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::BadRequest, message)
    }

    pub fn failure(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Failure, message)
    }

    /// Puts what was being done before the cause.
    pub fn while_doing(self, action: impl std::fmt::Display) -> Error {
        Error { message: format!("{action}: {}", self.message), ..self }
    }
}

impl From<IoError> for Error {
    fn from(error: IoError) -> Error {
        let kind = if error.fault == IoFault::Full { ErrorKind::DiskFull } else { ErrorKind::Failure };
        Error::new(kind, error.message)
    }
}

impl From<SqlError> for Error {
    fn from(SqlError { fault, message }: SqlError) -> Error {
        match fault {
            SqlFault::Busy => {
                Error::new(ErrorKind::Busy, format!("another process holds the history ({message})"))
            }
            SqlFault::Full => Error::new(
                ErrorKind::DiskFull,
                format!("the disk that holds the history is full ({message})"),
            ),
            SqlFault::Corrupt => Error::new(
                ErrorKind::Damaged,
                format!("the history is damaged ({message}). Run `turnback doctor --repair`"),
            ),
            SqlFault::Other => Error::failure(message),
        }
    }
}
