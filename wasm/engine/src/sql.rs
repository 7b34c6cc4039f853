//! `Sql`, over `node:sqlite` or libsql.

use crate::files::Thrown;
use crate::system::take_bytes;
use js_sys::{Array, Uint8Array};
use serde_json::Value;
use turnback_engine::world::{Sql, SqlError, SqlFault, SqlValue};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type SqlCell = string | number | Uint8Array | null;

/** `values` is a JSON array in which `true` stands for `blob`. What is thrown has SQLite's code as `errcode`. */
export interface SqlAdapter {
    runScript(sql: string): void;
    execute(sql: string, values: string, blob?: Uint8Array): number;
    /** The cells of all rows in one list, and last how many a row has. */
    query(sql: string, values: string, blob: Uint8Array | undefined, firstOnly: boolean): SqlCell[];
    close(): void;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = Thrown)]
    pub type SqlThrown;
    #[wasm_bindgen(method, getter)]
    fn errcode(this: &SqlThrown) -> Option<i32>;

    pub type SqlAdapter;
    #[wasm_bindgen(method, catch, js_name = runScript)]
    fn run_script(this: &SqlAdapter, sql: &str) -> Result<(), SqlThrown>;
    #[wasm_bindgen(method, catch)]
    fn execute(this: &SqlAdapter, sql: &str, values: &str, blob: Option<&[u8]>) -> Result<usize, SqlThrown>;
    #[wasm_bindgen(method, catch)]
    fn query(
        this: &SqlAdapter,
        sql: &str,
        values: &str,
        blob: Option<&[u8]>,
        first_only: bool,
    ) -> Result<Array, SqlThrown>;
    #[wasm_bindgen(method)]
    fn close(this: &SqlAdapter);
}

impl From<SqlThrown> for SqlError {
    fn from(thrown: SqlThrown) -> SqlError {
        SqlError {
            fault: SqlFault::of(thrown.errcode().unwrap_or(0)),
            message: thrown.message().unwrap_or_default(),
        }
    }
}

/// One crossing for all the values. No statement of the store binds two blobs.
fn encode<'a>(values: &[SqlValue<'a>]) -> (String, Option<&'a [u8]>) {
    #[derive(serde::Serialize)]
    #[serde(untagged)]
    enum Json<'a> {
        Text(&'a str),
        Other(Value),
    }
    let mut blob = None;
    let encode = |value: &SqlValue<'a>| match *value {
        SqlValue::Text(text) => Json::Text(text),
        SqlValue::Null => Json::Other(Value::Null),
        SqlValue::Number(number) => Json::Other(number.into()),
        SqlValue::Blob(bytes) => {
            assert!(blob.replace(bytes).is_none(), "a statement binds two blobs");
            Json::Other(true.into())
        }
    };
    let json = serde_json::to_string(&values.iter().map(encode).collect::<Vec<_>>());
    (json.expect("plain data serialises"), blob)
}

enum Cell {
    Null,
    Number(f64),
    Text(String),
    Blob(Vec<u8>),
}

impl Cell {
    fn of(value: JsValue) -> Cell {
        (value.as_string().map(Cell::Text)).or_else(|| value.as_f64().map(Cell::Number)).unwrap_or_else(
            || value.dyn_into().map_or(Cell::Null, |bytes: Uint8Array| Cell::Blob(take_bytes(&bytes))),
        )
    }

    fn value(&self) -> SqlValue<'_> {
        match self {
            Cell::Null => SqlValue::Null,
            Cell::Number(number) => SqlValue::Number(*number),
            Cell::Text(text) => SqlValue::Text(text),
            Cell::Blob(bytes) => SqlValue::Blob(bytes),
        }
    }
}

pub struct JsSql(pub SqlAdapter);

type Visit<'a> = &'a mut dyn FnMut(&[SqlValue]);

impl JsSql {
    fn fetch(&self, sql: &str, values: &[SqlValue], first_only: bool, visit: Visit) -> Result<(), SqlError> {
        let (json, blob) = encode(values);
        let cells = self.0.query(sql, &json, blob, first_only)?;
        let width = cells.pop().as_f64().unwrap_or(1.0).max(1.0) as u32;
        for start in (0..cells.length()).step_by(width as usize) {
            let row: Vec<Cell> = (start..start + width).map(|index| Cell::of(cells.get(index))).collect();
            visit(&row.iter().map(Cell::value).collect::<Vec<_>>());
        }
        Ok(())
    }
}

impl Sql for JsSql {
    fn run_script(&self, sql: &str) -> Result<(), SqlError> {
        Ok(self.0.run_script(sql)?)
    }

    fn execute(&self, sql: &str, values: &[SqlValue]) -> Result<usize, SqlError> {
        let (json, blob) = encode(values);
        Ok(self.0.execute(sql, &json, blob)?)
    }

    fn query(&self, sql: &str, values: &[SqlValue], visit: Visit) -> Result<(), SqlError> {
        self.fetch(sql, values, false, visit)
    }

    fn query_row(&self, sql: &str, values: &[SqlValue], visit: Visit) -> Result<(), SqlError> {
        self.fetch(sql, values, true, visit)
    }
}

impl Drop for JsSql {
    fn drop(&mut self) {
        self.0.close();
    }
}
