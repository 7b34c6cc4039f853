use super::{Findings, TOO_DEEP};
use ruff_python_ast::PySourceType;
use ruff_python_parser::{ParseErrorType, parse_unchecked_source};

pub fn check(text: &str) -> Findings {
    let parsed = parse_unchecked_source(text, PySourceType::Python);
    let located = parsed.errors().iter().map(|error| match error.error {
        ParseErrorType::RecursionLimitExceeded => Err(TOO_DEEP),
        _ => Ok((error.location.start().to_usize(), error.error.to_string())),
    });
    located.collect()
}
