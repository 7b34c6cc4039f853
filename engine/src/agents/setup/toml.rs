//! TOML, edited in place.

use serde_json::{Map, Value};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike};
use turnback_core::diff::diff;

fn document_of(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let line = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or(text).split('\n').count();
        format!("{} on line {line}", error.message().replace('\n', ", "))
    })
}

pub fn parse(text: &str) -> Result<Value, String> {
    Ok(plain(document_of(text)?.as_item()))
}

/// Changes as little of `text` as it can, so that it spells `wanted`.
pub fn patch(text: &str, wanted: &Value, line_end: &str) -> Result<String, String> {
    let mut document = document_of(text)?;
    update(document.as_item_mut(), wanted);
    Ok(with_original_lines(text, &document.to_string(), line_end))
}

fn plain(item: &Item) -> Value {
    match item {
        Item::None => Value::Null,
        Item::Value(value) => plain_value(value),
        Item::Table(table) => plain_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| plain_table(table)).collect(),
    }
}

fn plain_table(table: &dyn TableLike) -> Value {
    table.iter().map(|(key, item)| (key, plain(item))).collect()
}

fn plain_value(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().replace("\r\n", "\n").into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Float(number) => (*number.value()).into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Datetime(time) => time.value().to_string().into(),
        toml_edit::Value::Array(array) => array.iter().map(plain_value).collect(),
        toml_edit::Value::InlineTable(table) => plain_table(table),
    }
}

fn update(item: &mut Item, wanted: &Value) {
    let current = plain(item);
    let is_inline = item.is_inline_table();
    match (item, &current, wanted) {
        _ if current == *wanted => {}
        (item, Value::Object(current), Value::Object(wanted)) => {
            let table = item.as_table_like_mut().expect("it was read as an object");
            for key in current.keys().filter(|key| !wanted.contains_key(*key)) {
                table.remove(key);
            }
            for (key, value) in wanted {
                match table.get_mut(key) {
                    Some(item) => update(item, value),
                    None => {
                        drop(table.insert(key, if is_inline { inline(value).into() } else { block(value) }))
                    }
                }
            }
        }
        (Item::ArrayOfTables(tables), Value::Array(current), Value::Array(wanted)) => {
            tables.retain(|table| wanted.contains(&plain_table(table)));
            let added = wanted.iter().filter(|value| !current.contains(value));
            tables.extend(added.filter_map(Value::as_object).map(table_of));
        }
        (Item::Value(toml_edit::Value::Array(array)), Value::Array(current), Value::Array(wanted))
            if wanted.iter().all(Value::is_object) =>
        {
            array.retain(|value| wanted.contains(&plain_value(value)));
            array.extend(wanted.iter().filter(|value| !current.contains(value)).map(inline));
        }
        (item, ..) => *item = inline(wanted).into(),
    }
}

/// Under a header, if it can have one.
fn block(value: &Value) -> Item {
    match value {
        Value::Object(fields) => table_of(fields).into(),
        Value::Array(items) if items.first().is_some_and(Value::is_object) => {
            items.iter().filter_map(Value::as_object).map(table_of).collect::<ArrayOfTables>().into()
        }
        _ => inline(value).into(),
    }
}

fn table_of(fields: &Map<String, Value>) -> Table {
    let holds_only_tables = fields.values().all(Value::is_object);
    let item = |value| if holds_only_tables { block(value) } else { inline(value).into() };
    let mut table: Table = fields.iter().map(|(key, value)| (key, item(value))).collect();
    table.set_implicit(holds_only_tables);
    table
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key, inline(value))).collect(),
        Value::Array(items) => items.iter().map(inline).collect(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().unwrap_or_default().into(),
        _ => value.as_str().unwrap_or_default().into(),
    }
}

/// The library ends all lines alike, and takes the comments above a table away with it. Both are put back.
fn with_original_lines(original: &str, patched: &str, line_end: &str) -> String {
    let alike = |text: &str| text.lines().flat_map(|line| [line, "\n"]).collect::<String>();
    let is_unended = !original.is_empty() && !original.ends_with('\n');
    let ended = [original, if is_unended { line_end } else { "" }].concat();
    let (old, new): (Vec<_>, Vec<_>) = (ended.split_inclusive('\n').collect(), patched.lines().collect());
    let (mut text, mut copied) = (String::new(), 0);
    for block in diff(alike(original).as_bytes(), alike(patched).as_bytes()).blocks {
        let [before, after] =
            [block.before, block.after].map(|span| span.start as usize..span.end() as usize);
        text.extend(old[copied..before.start].iter().copied());
        copied = before.end;
        let is_lost_comment =
            |line: &&str| line.trim_start().starts_with('#') && !patched.contains(line.trim());
        text.extend(old[before].iter().copied().filter(is_lost_comment));
        text.extend(new[after].iter().flat_map(|line| [*line, line_end]));
    }
    text.extend(old[copied..].iter().copied());
    if is_unended { text.trim_end_matches(['\r', '\n']).to_owned() } else { text }
}
