//! How a command ends.

pub type Result<T = Exit> = std::result::Result<T, Stop>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit(pub i32);

impl Exit {
    pub const DONE: Exit = Exit(0);
    /// Nothing was written.
    pub const REFUSED: Exit = Exit(1);
    pub const FAILED: Exit = Exit(2);
    /// Written, with conflict markers.
    pub const MARKED: Exit = Exit(3);
}

/// An early end, with a message for stderr.
#[derive(Debug)]
pub struct Stop {
    pub exit: Exit,
    pub message: String,
}

/// A sound request that cannot be met as things stand.
pub fn refusal(message: impl Into<String>) -> Stop {
    Stop { exit: Exit::REFUSED, message: message.into() }
}

/// Bad usage, or something went wrong.
pub fn failure(message: impl Into<String>) -> Stop {
    Stop { exit: Exit::FAILED, message: message.into() }
}

impl From<turnback_engine::Error> for Stop {
    fn from(error: turnback_engine::Error) -> Stop {
        failure(error.message)
    }
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Stop {
        failure(crate::native::io_error(error).message)
    }
}
