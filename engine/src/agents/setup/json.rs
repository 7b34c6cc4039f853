//! JSON, with any comments. The library only finds the places: its own editor lays out the neighbouring
//! lines anew, and drops their comments when it removes a value.

use jsonc_parser::ast::{self, ObjectProp};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, parse_to_ast};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};
use turnback_core::agents::Syntax;

pub fn parse(text: &str, syntax: Syntax) -> Result<Value, String> {
    let text = without_surrogates(text);
    Ok(tree_of(&text, syntax)?.map_or(Value::Object(Default::default()), |tree| plain(&tree)))
}

/// Changes as little of `text` as it can, so that it spells `wanted`.
pub fn patch(text: &str, wanted: &Value, line_end: &str) -> Result<String, String> {
    let mut text = text.to_owned();
    let indent = (text.lines().map(|line| line.split_at(line.len() - line.trim_start().len())))
        .find(|(margin, rest)| !margin.is_empty() && rest.starts_with('"'))
        .map_or("  ".to_owned(), |(margin, _)| margin.to_owned());
    loop {
        let readable = without_surrogates(&text);
        let Some(tree) = tree_of(&readable, Syntax::LooseJson)? else {
            let start = if text.trim().is_empty() { String::new() } else { text + line_end };
            text = format!("{start}{{}}{line_end}");
            continue;
        };
        match (Editor { text: &text, indent: &indent, line_end }).step(&tree, wanted) {
            Some(edited) => text = edited,
            None => return Ok(text),
        }
    }
}

/// JavaScript writes half an emoji where it cuts a text short, and the parser refuses that. Lengths stay.
fn without_surrogates(text: &str) -> String {
    let mask = |part: &str| part.replace("\\ud", "\\ue").replace("\\uD", "\\uE");
    text.split("\\\\").map(mask).collect::<Vec<_>>().join("\\\\")
}

fn tree_of(text: &str, syntax: Syntax) -> Result<Option<ast::Value<'_>>, String> {
    let options = ParseOptions {
        allow_comments: syntax != Syntax::Json,
        allow_trailing_commas: syntax == Syntax::LooseJson,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    Ok(parse_to_ast(text, &Default::default(), &options).map_err(|error| error.to_string())?.value)
}

fn plain(node: &ast::Value) -> Value {
    match node {
        ast::Value::StringLit(text) => text.value.as_ref().into(),
        ast::Value::NumberLit(number) => serde_json::from_str(number.value).unwrap_or_default(),
        ast::Value::BooleanLit(flag) => flag.value.into(),
        ast::Value::Object(object) => {
            object.properties.iter().map(|it| (it.name.as_str(), plain(&it.value))).collect()
        }
        ast::Value::Array(array) => array.elements.iter().map(plain).collect(),
        ast::Value::NullKeyword(_) => Value::Null,
    }
}

/// Each method gives the text after one edit.
struct Editor<'a> {
    text: &'a str,
    indent: &'a str,
    line_end: &'a str,
}

impl Editor<'_> {
    /// The first edit that brings `node` nearer to `wanted`; nothing once they are equal.
    fn step(&self, node: &ast::Value, wanted: &Value) -> Option<String> {
        let whole = node.range();
        match (node, wanted) {
            (ast::Value::Object(object), Value::Object(wanted)) => {
                let items: Vec<Range> = object.properties.iter().map(Ranged::range).collect();
                // Of keys that repeat, the last counts.
                let mut seen = std::collections::HashSet::new();
                let edit = |(index, it): (usize, &ObjectProp)| match wanted.get(it.name.as_str()) {
                    _ if !seen.insert(it.name.as_str().to_owned()) => None,
                    Some(value) => self.step(&it.value, value),
                    None => Some(self.remove(whole, &items, index)),
                };
                object.properties.iter().enumerate().rev().find_map(edit).or_else(|| {
                    let (key, value) = wanted.iter().find(|(key, _)| !seen.contains(*key))?;
                    Some(self.append(whole, &items, &format!("{}: ", Value::from(&**key)), value))
                })
            }
            (ast::Value::Array(array), Value::Array(wanted)) => {
                let items: Vec<Range> = array.elements.iter().map(Ranged::range).collect();
                match (0..items.len()).find(|&at| Some(&plain(&array.elements[at])) != wanted.get(at)) {
                    None => Some(self.append(whole, &items, "", wanted.get(items.len())?)),
                    Some(index) if items.len() > wanted.len() => Some(self.remove(whole, &items, index)),
                    Some(index) => self.step(&array.elements[index], &wanted[index]),
                }
            }
            _ => (plain(node) != *wanted).then(|| {
                spliced(self.text, whole.start..whole.end, &self.spell(wanted, &self.margin_at(whole.start)))
            }),
        }
    }

    /// The line break and indentation of the line that holds `offset`.
    fn margin_at(&self, offset: usize) -> String {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        format!("{}{}", self.line_end, &line[..line.len() - line.trim_start().len()])
    }

    fn spell(&self, value: &Value, margin: &str) -> String {
        let formatter = PrettyFormatter::with_indent(self.indent.as_bytes());
        let mut serializer = Serializer::with_formatter(Vec::new(), formatter);
        value.serialize(&mut serializer).expect("a value can be written to memory");
        String::from_utf8_lossy(&serializer.into_inner()).replace('\n', margin)
    }

    fn space_before(&self, offset: usize) -> usize {
        self.text[..offset].trim_end().len()
    }

    fn comma_after(&self, item: Range) -> Option<usize> {
        let mut scanner = Scanner::new(&self.text[item.end..], &Default::default());
        loop {
            match scanner.scan().ok()?? {
                Token::CommentLine(_) | Token::CommentBlock(_) => {}
                token => return (token == Token::Comma).then(|| item.end + scanner.token_start()),
            }
        }
    }

    fn append(&self, parent: Range, items: &[Range], label: &str, value: &Value) -> String {
        let at = self.space_before(parent.end - 1);
        let is_one_line = !self.text[parent.start..parent.end].contains('\n');
        let on_own_line = |margin: String| format!("{margin}{label}{}", self.spell(value, &margin));
        let Some(&last) = items.last() else {
            let outer = self.margin_at(parent.start);
            let item = on_own_line(outer.clone() + self.indent) + if is_one_line { &outer } else { "" };
            return spliced(self.text, at..at, &item);
        };
        let item =
            if is_one_line { format!(" {label}{value}") } else { on_own_line(self.margin_at(last.start)) };
        match self.comma_after(last) {
            Some(_) => spliced(self.text, at..at, &(item + ",")),
            None => spliced(&spliced(self.text, at..at, &item), last.end..last.end, ","),
        }
    }

    fn remove(&self, parent: Range, items: &[Range], index: usize) -> String {
        let (item, comma) = (items[index], self.comma_after(items[index]));
        let start = self.space_before(item.start);
        let without_comma = comma.map_or(self.text.to_owned(), |at| spliced(self.text, at..at + 1, ""));
        let rest = &without_comma[item.end..];
        if items.len() == 1 && start == parent.start + 1 && rest.trim_start().starts_with([']', '}']) {
            return [&self.text[..start], rest.trim_start()].concat();
        }
        // What follows on the same line must not slide into a comment on the line above.
        let keeps_break = self.text[start..item.start].contains('\n')
            && !rest.trim_start_matches([' ', '\t', '\r']).starts_with('\n');
        let text = [&self.text[..if keeps_break { item.start } else { start }], rest].concat();
        let previous = index.checked_sub(1).filter(|_| comma.is_none());
        match previous.and_then(|previous| self.comma_after(items[previous])) {
            Some(spare) => spliced(&text, spare..spare + 1, ""),
            None => text,
        }
    }
}

fn spliced(text: &str, range: std::ops::Range<usize>, insert: &str) -> String {
    [&text[..range.start], insert, &text[range.end..]].concat()
}
