use super::builder::{Shape, Spans, Token};
use super::{Findings, TOO_DEEP};
use crate::outline::Outline;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{Alias, AnyNodeRef, PySourceType};
use ruff_python_parser::{ParseErrorType, parse_unchecked_source};
use ruff_text_size::Ranged;

pub fn check(text: &str) -> Findings {
    let parsed = parse_unchecked_source(text, PySourceType::Python);
    let located = parsed.errors().iter().map(|error| match error.error {
        ParseErrorType::RecursionLimitExceeded => Err(TOO_DEEP),
        _ => Ok((error.location.start().to_usize(), error.error.to_string())),
    });
    located.collect()
}

pub fn outline(text: &str) -> Outline {
    use TokenKind::*;
    let parsed = parse_unchecked_source(text, PySourceType::Python);
    let mut spans = Spans::default();
    spans.visit_body(&parsed.syntax().body);
    let tokens = parsed.tokens().iter().filter_map(|token| {
        let role = match token.kind() {
            Newline | NonLogicalNewline | Indent | Dedent | EndOfFile => return Option::None,
            Comment => Token::Comment,
            FStringStart | FStringEnd => Token::Value("f".into()),
            FStringMiddle | TStringMiddle => Token::Value(format!("'{}", &text[token.range()])),
            _ => Token::Code,
        };
        Some((token.range().into(), role))
    });
    spans.outline(text, tokens.collect())
}

impl Spans {
    /// The names of an import are a list, in brackets or not.
    fn names(&mut self, names: &[Alias]) {
        if let Some((first, last)) = names.first().zip(names.last()) {
            self.node(first.start().into()..last.end().into(), u32::MAX, Shape::BareList);
        }
    }
}

impl<'a> SourceOrderVisitor<'a> for Spans {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        use AnyNodeRef::*;
        let shape = match node {
            ExprTuple(tuple) if !tuple.parenthesized => Shape::BareList,
            ExprTuple(_) | ExprList(_) | ExprSet(_) | ExprDict(_) | Arguments(_) | Parameters(_) => {
                Shape::List
            }
            _ => Shape::Plain,
        };
        self.node(node.range().into(), node.kind() as u32, shape);
        match node {
            StmtImport(import) => self.names(&import.names),
            StmtImportFrom(import) => self.names(&import.names),
            StringLiteral(literal) => self.value(node.range().into(), format!("'{}", literal.value)),
            BytesLiteral(literal) => self.value(node.range().into(), format!("{:?}", literal.value)),
            _ => {}
        }
        TraversalSignal::Traverse
    }
}
