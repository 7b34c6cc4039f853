use super::Findings;
use super::builder::{Builder, Shape, Token};
use crate::outline::Outline;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::collections::HashSet;
use std::ops::Range;
use syn::visit::{self, Visit};
use syn::{Expr, Stmt};

pub fn check(text: &str) -> Findings {
    let errors = syn::parse_file(text).err().into_iter().flatten();
    let found = errors.map(|error| {
        let message = error.to_string();
        let range = error.span().byte_range();
        if message.starts_with("cannot parse string") {
            (range.start, "unbalanced bracket, or unfinished string or comment".into())
        } else if message.starts_with("unexpected end of input") && range.end == 0 {
            (text.trim_end().len(), message)
        } else {
            (range.start, message)
        }
    });
    let found = found.collect();
    // proc-macro2 otherwise keeps a copy of every text it has read.
    proc_macro2::extra::invalidate_current_thread_spans();
    Ok(found)
}

/// Of the token trees, which is all the tree that the inside of a macro has.
pub fn outline(text: &str) -> Outline {
    let tokens: TokenStream = text.parse().unwrap_or_default();
    let mut optional = OptionalMarks::default();
    syn::parse2(tokens.clone()).iter().for_each(|file| optional.visit_file(file));
    let mut walk = Walk { text, builder: Builder::new(text), passed: 0, optional };
    walk.stream(tokens);
    walk.comments_before(text.len());
    proc_macro2::extra::invalidate_current_thread_spans();
    walk.builder.finish()
}

/// Where the marks start that rustfmt adds and removes: braces around the body of a closure or an arm, and
/// the semicolon after a last `return`.
#[derive(Default)]
struct OptionalMarks {
    starts: HashSet<usize>,
    /// Those braces that stand in for an arm's comma.
    of_arms: HashSet<usize>,
}

impl OptionalMarks {
    /// Gives the start of its braces, if they hold just one expression.
    fn add(&mut self, body: &Expr) -> Option<usize> {
        let Expr::Block(syn::ExprBlock { label: None, block, .. }) = body else { return None };
        match &block.stmts[..] {
            [Stmt::Expr(_, None) | Stmt::Macro(syn::StmtMacro { semi_token: None, .. })] => {}
            [Stmt::Expr(only, _)] if is_jump(only) => {}
            _ => return None,
        }
        let start = block.brace_token.span.open().byte_range().start;
        self.starts.insert(start);
        Some(start)
    }
}

fn is_jump(expression: &Expr) -> bool {
    matches!(expression, Expr::Return(_) | Expr::Break(_) | Expr::Continue(_))
}

impl Visit<'_> for OptionalMarks {
    fn visit_block(&mut self, block: &syn::Block) {
        if let Some(Stmt::Expr(last, Some(semicolon))) = block.stmts.last()
            && is_jump(last)
        {
            self.starts.insert(semicolon.span.byte_range().start);
        }
        visit::visit_block(self, block);
    }

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        self.add(&closure.body);
        visit::visit_expr_closure(self, closure);
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        let start = self.add(&arm.body);
        self.of_arms.extend(start);
        visit::visit_arm(self, arm);
    }
}

struct Walk<'a> {
    text: &'a str,
    builder: Builder<'a>,
    passed: usize,
    optional: OptionalMarks,
}

/// Whether parentheses after this hold arguments. Elsewhere `(a,)` and `(a)` differ.
fn is_callee(tree: &TokenTree) -> bool {
    match tree {
        TokenTree::Ident(_) => syn::parse2::<syn::Ident>(tree.clone().into()).is_ok(),
        TokenTree::Punct(punct) => punct.as_char() == '!',
        _ => false,
    }
}

impl Walk<'_> {
    /// The lexer drops comments, so they are whatever stands between its tokens.
    fn comments_before(&mut self, end: usize) {
        for line in self.text[self.passed..end].split_inclusive('\n') {
            if !line.trim().is_empty() {
                let start = self.passed + line.len() - line.trim_start().len();
                self.builder.token(start..self.passed + line.trim_end().len(), Token::Comment);
            }
            self.passed += line.len();
        }
    }

    fn token(&mut self, place: Range<usize>, token: Token) {
        self.comments_before(place.start);
        self.passed = place.end;
        self.builder.token(place, token);
    }

    fn stream(&mut self, stream: TokenStream) {
        let mut previous = None;
        for tree in stream {
            let place = tree.span().byte_range();
            match &tree {
                // A doc comment is lexed as several tokens in one place.
                _ if place.start < self.passed => {}
                TokenTree::Group(group) if self.optional.starts.contains(&place.start) => {
                    self.token(group.span_open().byte_range(), Token::Optional);
                    self.stream(group.stream());
                    self.token(group.span_close().byte_range(), Token::Optional);
                    if self.optional.of_arms.contains(&place.start) {
                        self.builder.begin_item();
                    }
                }
                _ if self.optional.starts.contains(&place.start) => self.token(place, Token::Optional),
                TokenTree::Group(group) => self.group(group, previous.as_ref()),
                TokenTree::Punct(punct) if punct.as_char() == ';' => {
                    self.token(place, Token::Value(";".into()))
                }
                _ => self.token(place, Token::Code),
            }
            previous = Some(tree);
        }
    }

    fn group(&mut self, group: &Group, previous: Option<&TokenTree>) {
        let is_tuple = group.delimiter() == Delimiter::Parenthesis && !previous.is_some_and(is_callee);
        let has = |wanted| {
            group.stream().into_iter().any(|tree| {
                matches!(&tree, TokenTree::Punct(punct) if punct.as_char() == wanted)
                    && !self.optional.starts.contains(&tree.span().byte_range().start)
            })
        };
        let is_list = !has(';') && (!is_tuple || has(','));
        let shape = if is_list { Shape::List } else { Shape::Punctuated };
        let kind = group.delimiter() as u32 * 2 + u32::from(is_tuple && is_list);
        self.comments_before(group.span().byte_range().start);
        self.builder.enter(group.span().byte_range().start, kind, shape);
        self.token(group.span_open().byte_range(), Token::Code);
        self.stream(group.stream());
        self.token(group.span_close().byte_range(), Token::Code);
        self.builder.leave(self.passed);
    }
}
