//! Visits every command of a script, following `cd` and plain variables.

use super::aims::Aims;
use super::places::{Place, TEMPORARY, place_of, resolve, resolve_target};
use super::{Aim, Rewrite, ShellCommand, UNKNOWN};
use shuck_ast::{
    Assignment, AssignmentValue, BinaryOp, Command, CompoundCommand, DeclOperand, RedirectKind,
    RedirectTarget, Stmt, StmtSeq, Word, WordPart, WordPartNode,
};
use shuck_parser::parser::Parser;
use std::collections::{BTreeMap, BTreeSet};

/// Bounds `a=$a$a` repeated.
const MAX_VARIABLE_BYTES: usize = 4096;
/// How often, in all, the bodies of loops are visited again for a further word.
const MAX_FURTHER_ROUNDS: usize = 64;

pub struct Shell {
    root: String,
    pub cwd: String,
    variables: BTreeMap<String, String>,
    /// Scratch files that the script has written. Moving one over source is a rewrite in two steps.
    written: BTreeSet<String>,
    /// Bytes that may still be parsed. `eval` and `sh -c` parse the same text again at each level.
    fuel: usize,
    rounds_left: usize,
    /// What is printed now goes to another command.
    is_feeding: bool,
    pub aims: Aims,
    /// The first rewrite of a source file.
    pub rewrite: Option<Rewrite>,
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
            rounds_left: MAX_FURTHER_ROUNDS,
            is_feeding: false,
            aims: Aims::default(),
            rewrite: None,
        }
    }

    pub fn script(&mut self, source: &str) {
        let Some(fuel) = self.fuel.checked_sub(source.len()) else { return };
        self.fuel = fuel;
        let parsed = Parser::new(source).parse();
        if !parsed.is_err() {
            self.sequence(&parsed.file.body, source);
        }
    }

    /// Runs `visit` as a subshell would: its `cd` ends with it.
    pub fn apart(&mut self, visit: impl FnOnce(&mut Shell)) {
        let cwd = self.cwd.clone();
        visit(self);
        self.cwd = cwd;
    }

    /// The same for one whose output another command takes.
    fn feeding(&mut self, visit: impl FnOnce(&mut Shell)) {
        let was_feeding = std::mem::replace(&mut self.is_feeding, true);
        self.apart(visit);
        self.is_feeding = was_feeding;
    }

    pub fn works_in(&mut self, folder: &str) {
        self.aims.add(resolve(&self.cwd, folder), |path| Aim::Folder { path });
    }

    /// For a change that is no rewrite, such as a removal.
    pub fn changes(&mut self, path: &str) {
        if path.contains(UNKNOWN) {
            self.aims.add_blind_change();
        }
        self.aims.add(resolve_target(&self.cwd, path), |path| Aim::Path { path });
    }

    /// For a program that prints the names of what is there.
    pub fn lists(&mut self, path: &str) {
        if self.is_feeding {
            self.aims.add_listed(&resolve_target(&self.cwd, path));
        }
    }

    /// For an argument of a program that may write anything.
    pub fn may_change(&mut self, word: &str) {
        self.aims.add_candidate(resolve(&self.cwd, word));
    }

    pub fn reads(&mut self, path: &str, passes_on: bool) {
        self.aims.add_read(&resolve(&self.cwd, path), passes_on);
    }

    /// For output sent to `path`, which gets the benefit of the doubt.
    pub fn writes(&mut self, how: &str, path: &str) {
        self.aims.add(resolve(&self.cwd, path), |path| Aim::Path { path });
        self.check_rewrite(how, path);
    }

    pub fn check_rewrite(&mut self, how: &str, path: &str) {
        let path = resolve(&self.cwd, path);
        match place_of(&path, &self.root) {
            Place::Source(path) => _ = self.rewrite.get_or_insert(Rewrite { how: how.into(), path }),
            _ => _ = self.written.insert(path),
        }
    }

    /// For a program whose whole purpose is to edit `path`, which does not.
    pub fn edits(&mut self, how: &str, path: &str) {
        if matches!(place_of(&resolve(&self.cwd, path), &self.root), Place::Unknown) {
            self.rewrite.get_or_insert(Rewrite { how: how.into(), path: None });
        }
        self.changes(path);
        self.check_rewrite(how, path);
    }

    pub fn has_written(&self, path: &str) -> bool {
        self.written.contains(&resolve(&self.cwd, path))
    }

    fn sequence(&mut self, sequence: &StmtSeq, source: &str) {
        sequence.iter().for_each(|statement| self.statement(statement, source))
    }

    fn statement(&mut self, statement: &Stmt, source: &str) {
        let mut input = None;
        for redirect in &statement.redirects {
            let target = match &redirect.target {
                RedirectTarget::Word(word) => self.word(word, source),
                RedirectTarget::Heredoc(heredoc) => heredoc.body.render(source),
            };
            match redirect.kind {
                RedirectKind::HereDoc | RedirectKind::HereDocStrip | RedirectKind::HereString => {
                    input = Some(target)
                }
                RedirectKind::Input => self.reads(&target, true),
                RedirectKind::DupInput => {}
                RedirectKind::DupOutput if target.chars().all(|c| c.is_ascii_digit() || c == '-') => {}
                _ => self.writes("a redirection", &target),
            }
        }
        match &statement.command {
            Command::Simple(simple) => {
                simple.assignments.iter().for_each(|assignment| self.assign(assignment, source));
                let words = std::iter::once(&simple.name).chain(&simple.args);
                let words = words.map(|word| self.word(word, source)).collect::<Vec<_>>();
                self.program(&words.iter().map(String::as_str).collect::<Vec<_>>(), input.as_deref())
            }
            Command::Decl(clause) => clause.operands.iter().for_each(|operand| {
                if let DeclOperand::Assignment(assignment) = operand {
                    self.assign(assignment, source)
                }
            }),
            Command::Binary(pipe) if matches!(pipe.op, BinaryOp::Pipe | BinaryOp::PipeAll) => {
                let earlier = self.aims.listed.len();
                self.feeding(|shell| shell.statement(&pipe.left, source));
                self.statement(&pipe.right, source);
                if !self.is_feeding {
                    self.aims.listed.truncate(earlier);
                }
            }
            Command::Binary(binary) => {
                self.statement(&binary.left, source);
                self.statement(&binary.right, source)
            }
            Command::Compound(compound) => self.compound(compound, source),
            Command::Function(function) => self.apart(|shell| shell.statement(&function.body, source)),
            Command::Builtin(_) | Command::AnonymousFunction(_) => {}
        }
    }

    fn compound(&mut self, compound: &CompoundCommand, source: &str) {
        let bodies = match compound {
            CompoundCommand::Subshell(body) => return self.apart(|shell| shell.sequence(body, source)),
            CompoundCommand::Time(time) => {
                return time.command.iter().for_each(|timed| self.statement(timed, source));
            }
            CompoundCommand::For(each) => {
                let words = each.words.as_deref().unwrap_or_default();
                let further = words.len().saturating_sub(1).min(self.rounds_left);
                self.rounds_left -= further;
                for round in 0..=further {
                    let value = words.get(round).map_or(UNKNOWN.into(), |word| self.word(word, source));
                    for name in each.targets.iter().filter_map(|target| target.name.as_ref()) {
                        self.variables.insert(name.to_string(), value.clone());
                    }
                    self.sequence(&each.body, source);
                }
                return;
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
        bodies.into_iter().for_each(|body| self.sequence(body, source))
    }

    fn assign(&mut self, assignment: &Assignment, source: &str) {
        if let AssignmentValue::Scalar(word) = &assignment.value {
            let value = self.word(word, source);
            let value = if value.len() > MAX_VARIABLE_BYTES { UNKNOWN.into() } else { value };
            self.variables.insert(assignment.target.name.to_string(), value);
        }
    }

    /// The word as the shell would expand it, as far as that is known. Commands inside it are visited.
    fn word(&mut self, word: &Word, source: &str) -> String {
        let text = self.parts(&word.parts, source);
        match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                format!("{}{rest}", self.variable("HOME"))
            }
            _ => text,
        }
    }

    fn parts(&mut self, parts: &[WordPartNode], source: &str) -> String {
        let mut text = String::new();
        for part in parts {
            let spelling = part.span.slice(source);
            text += &match &part.kind {
                WordPart::Literal(literal) => literal.as_str(source, part.span).into(),
                WordPart::SingleQuoted { value, .. } => value.slice(source).into(),
                WordPart::DoubleQuoted { parts, .. } => self.parts(parts, source),
                WordPart::Variable(name) => self.variable(name),
                WordPart::Parameter(_) | WordPart::ParameterExpansion { .. } => {
                    let name = spelling.trim_start_matches("${").split(['}', ':']).next();
                    self.variable(name.unwrap_or_default())
                }
                WordPart::CommandSubstitution { body, .. } => {
                    self.feeding(|shell| shell.sequence(body, source));
                    let words = spelling.trim_matches(['$', '(', ')', '`']).split_whitespace();
                    let is_in_root = format!("{}/", self.cwd).starts_with(&format!("{}/", self.root));
                    match words.take(3).collect::<Vec<_>>()[..] {
                        ["mktemp", ..] => TEMPORARY.into(),
                        ["pwd", ..] => self.cwd.clone(),
                        ["git", "rev-parse", "--show-toplevel"] if is_in_root => self.root.clone(),
                        _ => UNKNOWN.into(),
                    }
                }
                WordPart::ProcessSubstitution { body, .. } => {
                    self.feeding(|shell| shell.sequence(body, source));
                    "/dev/fd".into()
                }
                _ => UNKNOWN.into(),
            };
        }
        text
    }

    pub fn variable(&self, name: &str) -> String {
        let value = if name == "PWD" { Some(&self.cwd) } else { self.variables.get(name) };
        value.cloned().unwrap_or(UNKNOWN.into())
    }
}
