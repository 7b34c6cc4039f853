//! One connection to SQLite 3.38 or later.

use turnback_core::wire::{apply, wire};

/// Bind a whole number as an integer. Every integer in the store fits a float's 53 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SqlValue<'a> {
    Null,
    Number(f64),
    Text(&'a str),
    Blob(&'a [u8]),
}

#[apply(wire)]
#[derive(Copy)]
pub enum SqlFault {
    Busy,
    Full,
    Corrupt,
    Other,
}

impl SqlFault {
    /// From SQLite's extended result code.
    pub fn of(code: i32) -> SqlFault {
        const IOERR_SHMSIZE: i32 = 4874;
        match code & 0xff {
            5 | 6 => SqlFault::Busy,
            11 | 26 => SqlFault::Corrupt,
            13 => SqlFault::Full,
            // The write-ahead log's index could not be made.
            _ if code == IOERR_SHMSIZE => SqlFault::Full,
            _ => SqlFault::Other,
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SqlError {
    pub fault: SqlFault,
    pub message: String,
}

/// Statements are prepared once, and kept by their text. Dropping the connection closes it.
pub trait Sql {
    /// Runs several statements, each to its end.
    fn run_script(&self, sql: &str) -> Result<(), SqlError>;
    /// Returns how many rows changed.
    fn execute(&self, sql: &str, values: &[SqlValue]) -> Result<usize, SqlError>;
    /// `visit` never uses the connection.
    fn query(
        &self,
        sql: &str,
        values: &[SqlValue],
        visit: &mut dyn FnMut(&[SqlValue]),
    ) -> Result<(), SqlError>;
    /// For a statement that gives one row at most, which some drivers fetch far sooner.
    fn query_row(
        &self,
        sql: &str,
        values: &[SqlValue],
        visit: &mut dyn FnMut(&[SqlValue]),
    ) -> Result<(), SqlError> {
        self.query(sql, values, visit)
    }
}
