//! JSON, TOML and YAML.

use super::{Findings, TOO_DEEP};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

pub fn json(text: &str, relaxed: bool) -> Findings {
    let options = ParseOptions {
        allow_comments: relaxed,
        allow_trailing_commas: relaxed,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    match parse_to_ast(text, &CollectOptions::default(), &options) {
        Ok(parsed) if parsed.value.is_none() && !relaxed => Ok(vec![(text.len(), "Expected a value".into())]),
        Ok(_) => Ok(vec![]),
        Err(error) if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) => Err(TOO_DEEP),
        Err(error) => Ok(vec![(error.range().start, error.kind().to_string())]),
    }
}

pub fn toml(text: &str) -> Findings {
    match toml::de::DeTable::parse(text) {
        Ok(_) => Ok(vec![]),
        Err(error) if error.message().contains("recurs") => Err(TOO_DEEP),
        Err(error) => Ok(vec![(error.span().map_or(0, |span| span.start), error.message().into())]),
    }
}

pub fn yaml(text: &str) -> Findings {
    match saphyr_parser::Parser::new_from_str(text).find_map(Result::err) {
        None => Ok(vec![]),
        Some(error) if error.info().contains("recursion limit") => Err(TOO_DEEP),
        // Helm and Jinja files are named .yaml, but are YAML only once rendered.
        Some(_)
            if text
                .lines()
                .any(|line| ["{{", "{%"].iter().any(|open| line.trim_start().starts_with(open))) =>
        {
            Err("a template")
        }
        Some(error) => {
            let offset = text.char_indices().nth(error.marker().index()).map_or(text.len(), |(at, _)| at);
            Ok(vec![(offset, error.info().into())])
        }
    }
}
