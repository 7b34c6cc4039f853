//! JavaScript, TypeScript and JSX.

use super::{Findings, Language};
use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

pub fn check(text: &str, language: Language) -> Findings {
    let source_type = match language {
        Language::Mjs => SourceType::mjs().with_jsx(true),
        Language::Cjs => SourceType::cjs().with_jsx(true),
        Language::Ts => SourceType::ts().with_unambiguous(true),
        Language::Mts => SourceType::ts().with_module(true),
        Language::Tsx => SourceType::tsx().with_unambiguous(true),
        Language::Dts => SourceType::d_ts(),
        _ => SourceType::unambiguous().with_jsx(true),
    };
    let options = ParseOptions {
        parse_regular_expression: true,
        // Node wraps a CommonJS file in a function.
        allow_return_outside_function: matches!(language, Language::Cjs)
            || matches!(language, Language::Js) && !text.lines().any(starts_module_statement),
        ..ParseOptions::default()
    };
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, text, source_type).with_options(options).parse();
    if parsed.is_flow_language {
        return Err("written in Flow");
    }
    // Engines also refuse a name declared twice, or a stray `break`, which takes scopes to see.
    let errors = match parsed.diagnostics.is_empty() {
        true => SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program).diagnostics,
        false => parsed.diagnostics,
    };
    let located = errors.iter().map(|error| {
        let label = error.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
        (label.map_or(0, |label| label.offset() as usize), error.message.to_string())
    });
    Ok(located.collect())
}

fn starts_module_statement(line: &str) -> bool {
    line.starts_with("import ") || line.starts_with("export ")
}
