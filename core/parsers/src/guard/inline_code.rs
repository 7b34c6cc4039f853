//! The paths that a program given on the command line opens for writing.

use super::UNKNOWN;
use super::places::TEMPORARY;
use oxc_ast::ast as js;
use ruff_python_ast::visitor as python_visit;
use ruff_python_ast::{Expr, ExprCall, Operator, Stmt, WithItem};
use std::collections::BTreeMap;

/// Bounds `a = a + a` repeated.
const MAX_PATH_BYTES: usize = 4096;

#[derive(Default)]
struct Writes {
    variables: BTreeMap<String, String>,
    paths: Vec<String>,
}

pub fn python_writes(code: &str) -> Vec<String> {
    let mut writes = Writes::default();
    if let Ok(parsed) = ruff_python_parser::parse_module(code) {
        python_visit::walk_body(&mut writes, parsed.suite());
    }
    writes.paths
}

pub fn javascript_writes(code: &str) -> Vec<String> {
    let (mut writes, allocator) = (Writes::default(), oxc_allocator::Allocator::default());
    let parsed = oxc_parser::Parser::new(&allocator, code, oxc_span::SourceType::unambiguous()).parse();
    oxc_ast_visit::Visit::visit_program(&mut writes, &parsed.program);
    writes.paths
}

/// The name of the function or method called, and the object it is called on.
fn callee(call: &ExprCall) -> (&str, Option<&Expr>) {
    match &*call.func {
        Expr::Name(name) => (name.id.as_str(), None),
        Expr::Attribute(method) => (method.attr.as_str(), Some(&method.value)),
        _ => ("", None),
    }
}

impl Writes {
    fn variable(&self, name: &str) -> String {
        self.variables.get(name).cloned().unwrap_or(UNKNOWN.into())
    }

    fn assign(&mut self, name: &str, value: String) {
        self.variables.insert(name.into(), if value.len() > MAX_PATH_BYTES { UNKNOWN.into() } else { value });
    }

    fn python_path(&self, expr: &Expr) -> String {
        match expr {
            Expr::StringLiteral(literal) => literal.value.to_str().into(),
            Expr::Name(name) => self.variable(&name.id),
            Expr::FString(text) => {
                let pieces =
                    text.value.elements().map(|piece| piece.as_literal().map_or("\0", |text| &text.value));
                pieces.collect()
            }
            Expr::BinOp(pair) => {
                let between = if pair.op == Operator::Div { "/" } else { "" };
                [self.python_path(&pair.left), self.python_path(&pair.right)].join(between)
            }
            Expr::Call(call) => match callee(call).0 {
                "Path" | "join" | "str" => {
                    call.arguments.args.iter().map(|arg| self.python_path(arg)).collect::<Vec<_>>().join("/")
                }
                "mkdtemp" | "mktemp" | "gettempdir" | "TemporaryDirectory" => TEMPORARY.into(),
                _ => UNKNOWN.into(),
            },
            _ => UNKNOWN.into(),
        }
    }

    fn javascript_path(&self, expr: Option<&js::Expression>) -> String {
        match expr {
            Some(js::Expression::StringLiteral(literal)) => literal.value.to_string(),
            Some(js::Expression::Identifier(name)) => self.variable(&name.name),
            Some(js::Expression::TemplateLiteral(text)) => {
                text.quasis.iter().map(|piece| piece.value.raw.as_str()).collect::<Vec<_>>().join("\0")
            }
            Some(js::Expression::CallExpression(call)) => match call.callee_name() {
                Some("join" | "resolve") => {
                    let parts = call.arguments.iter().map(|arg| self.javascript_path(arg.as_expression()));
                    parts.collect::<Vec<_>>().join("/")
                }
                Some("tmpdir" | "mkdtempSync") => TEMPORARY.into(),
                _ => UNKNOWN.into(),
            },
            _ => UNKNOWN.into(),
        }
    }
}

impl<'a> python_visit::Visitor<'a> for Writes {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::Assign(assignment) = statement
            && let [Expr::Name(name)] = &assignment.targets[..]
        {
            self.assign(&name.id, self.python_path(&assignment.value));
        }
        python_visit::walk_stmt(self, statement);
    }

    fn visit_with_item(&mut self, item: &'a WithItem) {
        if let Some(Expr::Name(name)) = item.optional_vars.as_deref() {
            self.assign(&name.id, self.python_path(&item.context_expr));
        }
        python_visit::walk_with_item(self, item);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if let Expr::Call(call) = expr {
            let writes_at = |position: usize| {
                let mode = call
                    .arguments
                    .find_argument_value("mode", position)
                    .and_then(Expr::as_string_literal_expr);
                mode.map(|mode| mode.value.to_str()).is_some_and(|mode| {
                    mode.chars().all(|letter| "rwaxbt+".contains(letter))
                        && mode.contains(['w', 'a', 'x', '+'])
                })
            };
            let target = match callee(call) {
                ("write_text" | "write_bytes", object) => object,
                ("open", _) if writes_at(1) => call.arguments.find_argument_value("file", 0),
                ("open", object) if writes_at(0) => object,
                ("input" | "FileInput", _) if call.arguments.find_keyword("inplace").is_some() => {
                    call.arguments.find_argument_value("files", 0)
                }
                _ => None,
            };
            self.paths.extend(target.map(|target| self.python_path(target)));
        }
        python_visit::walk_expr(self, expr);
    }
}

impl<'a> oxc_ast_visit::Visit<'a> for Writes {
    fn visit_variable_declarator(&mut self, declarator: &js::VariableDeclarator<'a>) {
        if let Some(name) = declarator.id.get_identifier_name() {
            self.assign(&name, self.javascript_path(declarator.init.as_ref()));
        }
        oxc_ast_visit::walk::walk_variable_declarator(self, declarator);
    }

    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        let name = call.callee_name().unwrap_or_default().trim_end_matches("Sync");
        if matches!(name, "writeFile" | "appendFile" | "createWriteStream") {
            self.paths
                .push(self.javascript_path(call.arguments.first().and_then(js::Argument::as_expression)));
        }
        oxc_ast_visit::walk::walk_call_expression(self, call);
    }
}
