//! Outlines of JSON, TOML and YAML that are known to parse.

use super::builder::{Builder, Shape, Token};
use crate::outline::Outline;
use std::ops::Range;

const SEQUENCE: u32 = 0;
const MAPPING: u32 = 1;

fn open(builder: &mut Builder, place: Range<usize>, kind: u32) {
    builder.enter(place.start, kind, Shape::List);
    builder.token(place, Token::Code);
}

fn close(builder: &mut Builder, place: Range<usize>) {
    builder.token(place.clone(), Token::Code);
    builder.leave(place.end);
}

pub fn json(text: &str) -> Outline {
    use jsonc_parser::tokens::Token::*;
    let mut builder = Builder::new(text);
    let mut scanner = jsonc_parser::Scanner::new(text, &Default::default());
    while let Ok(Some(token)) = scanner.scan() {
        let place = scanner.token_start()..scanner.token_end();
        match token {
            OpenBracket => open(&mut builder, place, SEQUENCE),
            OpenBrace => open(&mut builder, place, MAPPING),
            CloseBracket | CloseBrace => close(&mut builder, place),
            CommentLine(_) | CommentBlock(_) => builder.token(place, Token::Comment),
            String(value) => builder.token(place, Token::Value(format!("'{value}"))),
            _ => builder.token(place, Token::Code),
        }
    }
    builder.finish()
}

pub fn toml(text: &str) -> Outline {
    use toml_parser::parser::{Event, EventKind::*, parse_document};
    let source = toml_parser::Source::new(text);
    let mut events: Vec<Event> = Vec::new();
    parse_document(&source.lex().into_vec(), &mut events, &mut ());
    let mut builder = Builder::new(text);
    for event in events {
        let place = event.span().start()..event.span().end();
        let mut value = std::borrow::Cow::from("");
        match (event.kind(), source.get(event)) {
            (Whitespace | Newline, _) => {}
            (ArrayOpen, _) => open(&mut builder, place, SEQUENCE),
            (InlineTableOpen, _) => open(&mut builder, place, MAPPING),
            (ArrayClose | InlineTableClose, _) => close(&mut builder, place),
            (Comment, _) => builder.token(place, Token::Comment),
            (SimpleKey, Some(raw)) => {
                raw.decode_key(&mut value, &mut ());
                builder.token(place, Token::Value(format!("'{value}")));
            }
            (Scalar, Some(raw)) => {
                let kind = raw.decode_scalar(&mut value, &mut ());
                builder.token(place, Token::Value(format!("{kind:?} {value}")));
            }
            _ => builder.token(place, Token::Code),
        }
    }
    builder.finish()
}

/// Whether some version of YAML could read this, unquoted, as other than a string.
fn may_be_typed(value: &str) -> bool {
    const WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    !value.starts_with(char::is_alphabetic) || WORDS.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// The span of a quoted scalar runs on over the comment after it.
fn quoted_length(span: &str) -> usize {
    let (bytes, mut at) = (span.as_bytes(), 1);
    while at < bytes.len() {
        match (bytes[0], &bytes[at..]) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (quote, [next, ..]) if quote == *next => return at + 1,
            _ => at += 1,
        }
    }
    bytes.len()
}

/// The parser reports neither the comments nor the commas between its events.
fn yaml_gap(builder: &mut Builder, text: &str, gap: Range<usize>) {
    let mut start = gap.start;
    for line in text[gap].split_inclusive('\n') {
        let code = line.split('#').next().unwrap_or_default();
        for (offset, _) in code.match_indices(',') {
            builder.token(start + offset..start + offset + 1, Token::Code);
        }
        if code.len() < line.len() {
            builder.token(start + code.len()..start + line.trim_end().len(), Token::Comment);
        }
        start += line.len();
    }
}

pub fn yaml(text: &str) -> Outline {
    use saphyr_parser::{Event::*, Parser, ScalarStyle};
    let offsets: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    let offset = |index: usize| offsets.get(index).copied().unwrap_or(text.len());
    let mut builder = Builder::new(text);
    let mut passed = 0;
    let mut are_bracketed = Vec::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let start = offset(span.start.index()).max(passed);
        let mut place = start..offset(span.end.index()).max(start);
        yaml_gap(&mut builder, text, passed..start);
        let first = start..start + 1;
        match event {
            SequenceStart(anchor, ref tag) | MappingStart(anchor, ref tag) => {
                let kind = if matches!(event, SequenceStart(..)) { SEQUENCE } else { MAPPING };
                let is_bracketed = !place.is_empty() && text[start..].starts_with(['[', '{']);
                are_bracketed.push(is_bracketed);
                place = if is_bracketed { first } else { start..start };
                match is_bracketed {
                    true => open(&mut builder, place.clone(), kind),
                    false => builder.enter(start, kind, Shape::Plain),
                }
                if anchor > 0 || tag.is_some() {
                    builder.token(place.end..place.end, Token::Value(format!("&{anchor} {tag:?}")));
                }
            }
            SequenceEnd | MappingEnd => {
                let is_bracketed = are_bracketed.pop() == Some(true) && text[start..].starts_with([']', '}']);
                place = if is_bracketed { first } else { start..start };
                if is_bracketed { close(&mut builder, place.clone()) } else { builder.leave(start) }
            }
            Scalar(value, style, anchor, tag) => {
                let is_typed = style == ScalarStyle::Plain && may_be_typed(&value);
                if matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted) {
                    place.end = start + quoted_length(&text[place.clone()]);
                }
                builder.token(place.clone(), Token::Value(format!("{is_typed} {anchor} {tag:?} {value}")));
            }
            Alias(anchor) => builder.token(place.clone(), Token::Value(format!("*{anchor}"))),
            DocumentStart(_) if passed > 0 => builder.token(place.clone(), Token::Value("---".into())),
            _ => place.end = start,
        }
        passed = place.end;
    }
    builder.finish()
}
