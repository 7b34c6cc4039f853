//! JavaScript, TypeScript and JSX.

use super::builder::{Shape, Spans, Token};
use super::{Findings, Language};
use crate::outline::Outline;
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast_visit::Visit;
use oxc_parser::config::RuntimeParserConfig;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_semantic::SemanticBuilder;
use oxc_span::{GetSpan, SourceType, Span};
use std::ops::Range;

fn parse<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    language: Language,
    is_outline: bool,
) -> ParserReturn<'a> {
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
        preserve_parens: !is_outline,
        ..ParseOptions::default()
    };
    let config = RuntimeParserConfig::new(is_outline);
    Parser::new(allocator, text, source_type).with_options(options).with_config(config).parse()
}

pub fn check(text: &str, language: Language) -> Findings {
    let allocator = Allocator::default();
    let parsed = parse(&allocator, text, language, false);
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

pub fn outline(text: &str, language: Language) -> Outline {
    let allocator = Allocator::default();
    let parsed = parse(&allocator, text, language, true);
    let mut spans = Spans::default();
    spans.visit_program(&parsed.program);
    let code = parsed.tokens.iter().map(|token| (range(token.span()), Token::Code));
    let comments = parsed.program.comments.iter().map(|comment| (range(comment.span), Token::Comment));
    spans.outline(text, code.chain(comments).collect())
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// As JSX reads it: space that holds a line end counts as one space between words, and else as none.
fn jsx_text(text: &str) -> String {
    let last = text.matches('\n').count();
    let trimmed = text.split('\n').enumerate().map(|(index, line)| {
        let line = if index > 0 { line.trim_ascii_start() } else { line };
        if index < last { line.trim_ascii_end() } else { line }
    });
    trimmed.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

impl<'a> Visit<'a> for Spans {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        use AstKind::*;
        let place = range(kind.span());
        let shape = match kind {
            Program(_) => return,
            StringLiteral(literal) => return self.value(place, format!("'{}", literal.value)),
            // A key means the same with quotes and without.
            IdentifierName(name) => return self.value(place, format!("'{}", name.name)),
            TSUnionType(union) if union.types[0].span().start > union.span.start => {
                // Its leading bar.
                self.value(place.clone(), String::new());
                Shape::Plain
            }
            NumericLiteral(literal) => return self.value(place, format!("#{}", literal.value)),
            JSXText(text) => return self.value(place, jsx_text(&text.value)),
            ForStatement(_) => Shape::Punctuated,
            ArrayExpression(_) | ArrayPattern(_) | ObjectExpression(_) | ObjectPattern(_) => Shape::List,
            CallExpression(_) | NewExpression(_) | FormalParameters(_) => Shape::List,
            ImportDeclaration(_) | ExportNamedDeclaration(_) | ExportFromDeclaration(_) => Shape::List,
            TSEnumBody(_) | TSTupleType(_) => Shape::List,
            _ => Shape::Plain,
        };
        self.node(place, kind.ty() as u32, shape);
    }
}
