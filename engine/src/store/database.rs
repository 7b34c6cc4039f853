//! Statements and their results, as the rest of the store wants them.

use crate::error::ErrorKind;
use crate::world::{Sql, SqlValue};
use crate::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::cell::RefCell;

/// In a JavaScript host a statement costs more than a row does.
const ROWS_AT_ONCE: usize = 16;

pub trait ToSql {
    fn to_sql(&self) -> SqlValue<'_>;
}

macro_rules! to_sql {
    ($($type:ty: $value:ident => $sql:expr),+ $(,)?) => {$(
        impl ToSql for $type {
            fn to_sql(&self) -> SqlValue<'_> {
                let $value = self;
                $sql
            }
        }
    )+};
}

to_sql! {
    str: text => SqlValue::Text(text),
    String: text => SqlValue::Text(text),
    [u8]: bytes => SqlValue::Blob(bytes),
    f64: number => SqlValue::Number(*number),
    u32: number => SqlValue::Number((*number).into()),
    usize: number => SqlValue::Number(*number as f64),
    bool: flag => SqlValue::Number(u8::from(*flag).into()),
}

impl<T: ToSql + ?Sized> ToSql for &T {
    fn to_sql(&self) -> SqlValue<'_> {
        (**self).to_sql()
    }
}

impl<T: ToSql> ToSql for Option<T> {
    fn to_sql(&self) -> SqlValue<'_> {
        self.as_ref().map_or(SqlValue::Null, T::to_sql)
    }
}

pub type Values<'a> = &'a [&'a dyn ToSql];

/// One row of a result. A column of another type than is asked for counts as null.
#[derive(Clone, Copy)]
pub struct Row<'a>(&'a [SqlValue<'a>]);

impl<'a> Row<'a> {
    pub fn number(self, column: usize) -> Option<f64> {
        if let SqlValue::Number(number) = self.0[column] { Some(number) } else { None }
    }

    pub fn integer(self, column: usize) -> Option<u32> {
        self.number(column).map(|number| number as u32)
    }

    pub fn text(self, column: usize) -> Option<&'a str> {
        if let SqlValue::Text(text) = self.0[column] { Some(text) } else { None }
    }

    pub fn string(self, column: usize) -> String {
        self.text(column).unwrap_or_default().to_owned()
    }

    pub fn blob(self, column: usize) -> Option<&'a [u8]> {
        if let SqlValue::Blob(bytes) = self.0[column] { Some(bytes) } else { None }
    }
}

pub fn to_json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("plain data serialises")
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| {
        let message = format!("a record of the history is damaged ({error}). Run `turnback doctor --repair`");
        Error::new(ErrorKind::Damaged, message)
    })
}

pub struct Database {
    connection: RefCell<Box<dyn Sql>>,
    /// The first failure among lookups that could not return one.
    deferred: RefCell<Option<Error>>,
}

fn bind<'a>(values: Values<'a>) -> Vec<SqlValue<'a>> {
    values.iter().map(|value| value.to_sql()).collect()
}

impl Database {
    pub fn new(connection: Box<dyn Sql>) -> Database {
        Database { connection: RefCell::new(connection), deferred: RefCell::default() }
    }

    pub fn replace(&self, other: Database) {
        self.connection.replace(other.connection.into_inner());
    }

    /// For the core's lookups, which cannot fail: the request fails once the core has returned.
    pub fn defer<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.deferred.replace_with(|first| first.take().or(Some(error)))).ok()
    }

    pub fn check_deferred(&self) -> Result<()> {
        self.deferred.take().map_or(Ok(()), Err)
    }

    pub fn run_script(&self, sql: &str) -> Result<()> {
        Ok(self.connection.borrow().run_script(sql)?)
    }

    /// Returns how many rows changed.
    pub fn run(&self, sql: &str, values: Values) -> Result<usize> {
        Ok(self.connection.borrow().execute(sql, &bind(values))?)
    }

    /// With a row that another database gave as its values.
    pub fn run_with_row(&self, sql: &str, row: Row) -> Result<()> {
        Ok(self.connection.borrow().execute(sql, row.0).map(drop)?)
    }

    /// Runs an INSERT whose text has `VALUES ...` for many rows.
    pub fn insert_all<const COLUMNS: usize>(&self, sql: &str, rows: &[[SqlValue; COLUMNS]]) -> Result<usize> {
        let slots = format!("({})", ["?"; COLUMNS].join(","));
        let (full, rest) = rows.as_chunks::<ROWS_AT_ONCE>();
        let [many, one] = [ROWS_AT_ONCE, 1].map(|rows| sql.replace("...", &vec![&*slots; rows].join(",")));
        let statements = full.iter().map(|rows| (&many, rows.as_flattened()));
        let connection = self.connection.borrow();
        (statements.chain(rest.iter().map(|row| (&one, &row[..]))))
            .map(|(sql, values)| Ok(connection.execute(sql, values)?))
            .sum()
    }

    pub fn each(&self, sql: &str, values: Values, mut visit: impl FnMut(Row)) -> Result<()> {
        Ok(self.connection.borrow().query(sql, &bind(values), &mut |row| visit(Row(row)))?)
    }

    pub fn rows<T>(&self, sql: &str, values: Values, mut read: impl FnMut(Row) -> T) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, values, |row| rows.push(read(row)))?;
        Ok(rows)
    }

    /// For a statement that gives one row at most.
    pub fn row<T>(&self, sql: &str, values: Values, mut read: impl FnMut(Row) -> T) -> Result<Option<T>> {
        let mut first = None;
        self.connection.borrow().query_row(sql, &bind(values), &mut |row| first = Some(read(Row(row))))?;
        Ok(first)
    }

    pub fn exists(&self, sql: &str, values: Values) -> Result<bool> {
        Ok(self.integer(&format!("SELECT EXISTS ({sql})"), values)? == Some(1))
    }

    pub fn number(&self, sql: &str, values: Values) -> Result<Option<f64>> {
        Ok(self.row(sql, values, |row| row.number(0))?.flatten())
    }

    pub fn integer(&self, sql: &str, values: Values) -> Result<Option<u32>> {
        Ok(self.row(sql, values, |row| row.integer(0))?.flatten())
    }

    pub fn text(&self, sql: &str, values: Values) -> Result<Option<String>> {
        Ok(self.row(sql, values, |row| row.text(0).map(str::to_owned))?.flatten())
    }

    /// The first column of every row.
    pub fn texts(&self, sql: &str, values: Values) -> Result<Vec<String>> {
        self.rows(sql, values, |row| row.string(0))
    }

    /// The JSON in the first column of the one row.
    pub fn record<T: DeserializeOwned>(&self, sql: &str, values: Values) -> Result<Option<T>> {
        self.row(sql, values, |row| row.text(0).map(from_json))?.flatten().transpose()
    }

    /// The JSON in each row's `data` column. Joined in SQLite, since a row costs more to fetch than to parse.
    pub fn records<T: DeserializeOwned>(&self, sql: &str, values: Values) -> Result<Vec<T>> {
        let joined = format!("SELECT '[' || group_concat(data) || ']' FROM ({sql})");
        Ok(self.record(&joined, values)?.unwrap_or_default())
    }
}
