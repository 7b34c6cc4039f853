use super::native_path;
use rusqlite::config::DbConfig;
use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::types::ValueRef;
use rusqlite::{Batch, CachedStatement, Connection, OpenFlags, Statement};
use std::time::Duration;
use turnback_engine::world::{Sql, SqlError, SqlFault, SqlValue};

const KEPT_STATEMENTS: usize = 256;
/// The next process reads a log of this length in a fraction of a millisecond.
const SHORT_LOG_BYTES: u64 = 768 << 10;

pub struct Sqlite(Connection);

impl Sqlite {
    /// `:memory:` opens a database that is in no file.
    pub fn open(path: &str) -> Result<Sqlite, SqlError> {
        let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(native_path(path), flags).map_err(sql_error)?;
        connection.set_prepared_statement_cache_capacity(KEPT_STATEMENTS);
        // The engine decides how long to wait.
        connection.busy_timeout(Duration::ZERO).map_err(sql_error)?;
        Ok(Sqlite(connection))
    }

    fn bound(&self, sql: &str, values: &[SqlValue]) -> rusqlite::Result<CachedStatement<'_>> {
        let mut statement = self.0.prepare_cached(sql)?;
        for (index, &value) in values.iter().enumerate() {
            let value = match value {
                SqlValue::Null => ValueRef::Null,
                SqlValue::Number(number) if number as i64 as f64 == number => {
                    ValueRef::Integer(number as i64)
                }
                SqlValue::Number(number) => ValueRef::Real(number),
                SqlValue::Text(text) => ValueRef::Text(text.as_bytes()),
                SqlValue::Blob(bytes) => ValueRef::Blob(bytes),
            };
            statement.raw_bind_parameter(index + 1, value)?;
        }
        Ok(statement)
    }
}

/// The last connection to close copies the log back, which waits for the disk twice, and the next to write waits
/// twice more to start a new one. That is longer than most commands take, so a short log is left as it is.
impl Drop for Sqlite {
    fn drop(&mut self) {
        let path = self.0.path().filter(|path| !path.is_empty());
        let log = path.and_then(|path| std::fs::metadata(format!("{path}-wal")).ok());
        if log.is_some_and(|log| log.len() < SHORT_LOG_BYTES) {
            let _ = self.0.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
        }
    }
}

impl Sql for Sqlite {
    fn run_script(&self, sql: &str) -> Result<(), SqlError> {
        // Some pragmas do their work row by row, and `execute_batch` stops at the first.
        let run = |mut statement: Statement| {
            let mut rows = statement.raw_query();
            while rows.next()?.is_some() {}
            Ok(())
        };
        Batch::new(&self.0, sql).for_each(run).map_err(sql_error)
    }

    fn execute(&self, sql: &str, values: &[SqlValue]) -> Result<usize, SqlError> {
        self.query(sql, values, &mut |_| {})?;
        Ok(self.0.changes() as usize)
    }

    fn query(
        &self,
        sql: &str,
        values: &[SqlValue],
        visit: &mut dyn FnMut(&[SqlValue]),
    ) -> Result<(), SqlError> {
        let mut statement = self.bound(sql, values).map_err(sql_error)?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().map_err(sql_error)? {
            let columns = 0..row.as_ref().column_count();
            visit(&columns.map(|column| value_of(row.get_ref_unwrap(column))).collect::<Vec<_>>());
        }
        Ok(())
    }
}

fn value_of(value: ValueRef) -> SqlValue {
    match value {
        ValueRef::Null => SqlValue::Null,
        ValueRef::Integer(number) => SqlValue::Number(number as f64),
        ValueRef::Real(number) => SqlValue::Number(number),
        // Only damage makes text that is not UTF-8.
        ValueRef::Text(bytes) => str::from_utf8(bytes).map_or(SqlValue::Blob(bytes), SqlValue::Text),
        ValueRef::Blob(bytes) => SqlValue::Blob(bytes),
    }
}

fn sql_error(error: rusqlite::Error) -> SqlError {
    let fault = error.sqlite_error().map_or(SqlFault::Other, |cause| SqlFault::of(cause.extended_code.get()));
    SqlError { fault, message: error.to_string() }
}
