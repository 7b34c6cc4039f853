//! Visits every command of a script, following `cd` and plain variables.

use super::places::{Place, TEMPORARY, place_of, resolve};
use super::{Checked, Rewrite, ShellCommand, UNKNOWN};
use shuck_ast::{
    Assignment, AssignmentValue, Command, CompoundCommand, DeclOperand, RedirectKind, RedirectTarget, Stmt,
    StmtSeq, Word, WordPart, WordPartNode,
};
use shuck_parser::parser::Parser;
use std::collections::{BTreeMap, BTreeSet};

/// Bounds `a=$a$a` repeated.
const MAX_VARIABLE_BYTES: usize = 4096;

pub struct Shell {
    root: String,
    pub cwd: String,
    variables: BTreeMap<String, String>,
    /// Scratch files that the script has written. Moving one over source is a rewrite in two steps.
    written: BTreeSet<String>,
    /// Bytes that may still be parsed. `eval` and `sh -c` parse the same text again at each level.
    fuel: usize,
}

impl Shell {
    pub fn new(command: &ShellCommand) -> Shell {
        let temporary = ["TMPDIR", "TMP", "TEMP"].map(|name| (name.into(), TEMPORARY.into()));
        Shell {
            root: resolve("", &command.root),
            cwd: resolve("", &command.cwd),
            variables: temporary.into_iter().chain([("HOME".into(), command.home.clone())]).collect(),
            written: BTreeSet::new(),
            fuel: command.command.len() * 8 + MAX_VARIABLE_BYTES,
        }
    }

    pub fn script(&mut self, source: &str) -> Checked {
        let Some(fuel) = self.fuel.checked_sub(source.len()) else { return Ok(()) };
        self.fuel = fuel;
        let parsed = Parser::new(source).parse();
        if parsed.is_err() { Ok(()) } else { self.sequence(&parsed.file.body, source) }
    }

    /// Runs `visit` as a subshell would: its `cd` ends with it.
    pub fn apart(&mut self, visit: impl FnOnce(&mut Shell) -> Checked) -> Checked {
        let cwd = self.cwd.clone();
        visit(self)?;
        self.cwd = cwd;
        Ok(())
    }

    /// For output sent to `path`, which gets the benefit of the doubt.
    pub fn writes(&mut self, how: &str, path: &str) -> Checked {
        let path = resolve(&self.cwd, path);
        if let Place::Source(path) = place_of(&path, &self.root) {
            return Err(Rewrite { how: how.into(), path });
        }
        self.written.insert(path);
        Ok(())
    }

    /// For a program whose whole purpose is to edit `path`, which does not.
    pub fn edits(&mut self, how: &str, path: &str) -> Checked {
        match place_of(&resolve(&self.cwd, path), &self.root) {
            Place::Unknown => Err(Rewrite { how: how.into(), path: None }),
            _ => self.writes(how, path),
        }
    }

    pub fn has_written(&self, path: &str) -> bool {
        self.written.contains(&resolve(&self.cwd, path))
    }

    fn sequence(&mut self, sequence: &StmtSeq, source: &str) -> Checked {
        sequence.iter().try_for_each(|statement| self.statement(statement, source))
    }

    fn statement(&mut self, statement: &Stmt, source: &str) -> Checked {
        let mut input = None;
        for redirect in &statement.redirects {
            let target = match &redirect.target {
                RedirectTarget::Word(word) => self.word(word, source)?,
                RedirectTarget::Heredoc(heredoc) => heredoc.body.render(source),
            };
            match redirect.kind {
                RedirectKind::HereDoc | RedirectKind::HereDocStrip | RedirectKind::HereString => {
                    input = Some(target)
                }
                RedirectKind::Input | RedirectKind::DupInput => {}
                RedirectKind::DupOutput if target.chars().all(|c| c.is_ascii_digit() || c == '-') => {}
                _ => self.writes("a redirection", &target)?,
            }
        }
        match &statement.command {
            Command::Simple(simple) => {
                simple.assignments.iter().try_for_each(|assignment| self.assign(assignment, source))?;
                let words = std::iter::once(&simple.name).chain(&simple.args);
                let words = words.map(|word| self.word(word, source)).collect::<Result<Vec<_>, _>>()?;
                self.program(&words.iter().map(String::as_str).collect::<Vec<_>>(), input.as_deref())
            }
            Command::Decl(clause) => clause.operands.iter().try_for_each(|operand| match operand {
                DeclOperand::Assignment(assignment) => self.assign(assignment, source),
                _ => Ok(()),
            }),
            Command::Binary(binary) => {
                self.statement(&binary.left, source)?;
                self.statement(&binary.right, source)
            }
            Command::Compound(compound) => self.compound(compound, source),
            Command::Function(function) => self.apart(|shell| shell.statement(&function.body, source)),
            Command::Builtin(_) | Command::AnonymousFunction(_) => Ok(()),
        }
    }

    fn compound(&mut self, compound: &CompoundCommand, source: &str) -> Checked {
        let bodies = match compound {
            CompoundCommand::Subshell(body) => return self.apart(|shell| shell.sequence(body, source)),
            CompoundCommand::Time(time) => {
                return time.command.iter().try_for_each(|timed| self.statement(timed, source));
            }
            CompoundCommand::For(each) => {
                // The first word stands for all, so that nested loops cost no more than their text.
                let first = each.words.iter().flatten().next();
                let value = first.map_or(Ok(UNKNOWN.into()), |word| self.word(word, source))?;
                for name in each.targets.iter().filter_map(|target| target.name.as_ref()) {
                    self.variables.insert(name.to_string(), value.clone());
                }
                vec![&each.body]
            }
            CompoundCommand::If(choice) => {
                let others = choice.elif_branches.iter().flat_map(|(condition, body)| [condition, body]);
                [&choice.condition, &choice.then_branch]
                    .into_iter()
                    .chain(others)
                    .chain(&choice.else_branch)
                    .collect()
            }
            CompoundCommand::While(repeat) => vec![&repeat.condition, &repeat.body],
            CompoundCommand::Until(repeat) => vec![&repeat.condition, &repeat.body],
            CompoundCommand::ArithmeticFor(repeat) => vec![&repeat.body],
            CompoundCommand::Case(choice) => choice.cases.iter().map(|case| &case.body).collect(),
            CompoundCommand::BraceGroup(body) => vec![body],
            _ => vec![],
        };
        bodies.into_iter().try_for_each(|body| self.sequence(body, source))
    }

    fn assign(&mut self, assignment: &Assignment, source: &str) -> Checked {
        if let AssignmentValue::Scalar(word) = &assignment.value {
            let value = self.word(word, source)?;
            let value = if value.len() > MAX_VARIABLE_BYTES { UNKNOWN.into() } else { value };
            self.variables.insert(assignment.target.name.to_string(), value);
        }
        Ok(())
    }

    /// The word as the shell would expand it, as far as that is known. Commands inside it are checked.
    fn word(&mut self, word: &Word, source: &str) -> Result<String, Rewrite> {
        let text = self.parts(&word.parts, source)?;
        Ok(match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                format!("{}{rest}", self.variable("HOME"))
            }
            _ => text,
        })
    }

    fn parts(&mut self, parts: &[WordPartNode], source: &str) -> Result<String, Rewrite> {
        let mut text = String::new();
        for part in parts {
            let spelling = part.span.slice(source);
            text += &match &part.kind {
                WordPart::Literal(literal) => literal.as_str(source, part.span).into(),
                WordPart::SingleQuoted { value, .. } => value.slice(source).into(),
                WordPart::DoubleQuoted { parts, .. } => self.parts(parts, source)?,
                WordPart::Variable(name) => self.variable(name),
                WordPart::Parameter(_) | WordPart::ParameterExpansion { .. } => {
                    let name = spelling.trim_start_matches("${").split(['}', ':']).next();
                    self.variable(name.unwrap_or_default())
                }
                WordPart::CommandSubstitution { body, .. } => {
                    self.apart(|shell| shell.sequence(body, source))?;
                    match spelling.trim_matches(['$', '(', ')', '`']).split_whitespace().next() {
                        Some("mktemp") => TEMPORARY.into(),
                        Some("pwd") => self.cwd.clone(),
                        _ => UNKNOWN.into(),
                    }
                }
                WordPart::ProcessSubstitution { body, .. } => {
                    self.apart(|shell| shell.sequence(body, source))?;
                    "/dev/fd".into()
                }
                _ => UNKNOWN.into(),
            };
        }
        Ok(text)
    }

    pub fn variable(&self, name: &str) -> String {
        let value = if name == "PWD" { Some(&self.cwd) } else { self.variables.get(name) };
        value.cloned().unwrap_or(UNKNOWN.into())
    }
}
