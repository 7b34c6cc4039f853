//! From the arguments to a command, and from its end to the exit status.

use crate::commands::GROUPS;
use crate::exit::{Exit, Result, failure};
use crate::native::parser;
use crate::terminal;
use clap::builder::{StyledStr, Styles};
use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, Args, Command};
use std::fmt::Write;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const ABOUT: &str = "The undo for coding agents: see what each turn changed, and take any of it back.";

const COMMAND_HELP: &str = "{usage-heading} {usage}\n\n{about-with-newline}\n{all-args}{after-help}";

const FOOTER: &str = "\
Examples:
  turnback install                    record the agents on this machine from now on
  turnback run -- ./migrate.sh        record any command as a turn
  turnback diff 3                     show what turn 3 changed
  turnback undo 3 --file src/a.ts     take one file of it back; later changes survive

With no TURN, a command means the latest turn that has changes not yet undone.
Exit status: 0 done; 1 refused, with nothing written; 2 bad usage or failure.
`turnback COMMAND --help` lists a command's options.";

/// A command is its arguments. Their doc comments are its help.
pub trait Run: Args {
    fn run(self) -> Result;
}

pub struct Entry {
    name: &'static str,
    describe: fn(Command) -> Command,
    run: fn(&ArgMatches) -> Result,
}

pub const fn entry<C: Run>(name: &'static str) -> Entry {
    Entry {
        name,
        describe: C::augment_args,
        run: |matches| C::from_arg_matches(matches).map_err(|error| failure(error.to_string()))?.run(),
    }
}

impl Entry {
    fn command(&self) -> Command {
        let command = (self.describe)(Command::new(self.name)).help_template(COMMAND_HELP);
        match command.get_arguments().count() {
            0 => command.override_usage(format!("turnback {} [OPTIONS]", self.name)),
            _ => command,
        }
    }
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    GROUPS.iter().flat_map(|(_, entries)| *entries)
}

fn bare_program() -> Command {
    let program = Command::new("turnback").bin_name("turnback").subcommand_required(true);
    program.subcommand_value_name("COMMAND").arg_required_else_help(true)
}

/// With every command, for help and completions.
pub fn program() -> Command {
    let styles = Styles::default();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut help = StyledStr::from("{about}\n\n{usage-heading} {usage}\n");
    for (title, entries) in GROUPS.iter().filter(|(_, entries)| !entries.is_empty()) {
        let _ = writeln!(help, "\n{heading}{title}:{heading:#}");
        for command in entries.iter().map(Entry::command).filter(|command| !command.is_hide_set()) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            let _ = writeln!(help, "  {literal}{name:12}{literal:#} {about}");
        }
    }
    let _ = writeln!(help, "\n{FOOTER}");
    let program = bare_program().about(ABOUT).version(VERSION).help_template(help);
    program.subcommands(entries().map(Entry::command))
}

fn usage_error(mut error: clap::Error) -> Result {
    match error.kind() {
        ErrorKind::DisplayVersion => {
            terminal::print(VERSION);
            Ok(Exit::DONE)
        }
        ErrorKind::DisplayHelp => {
            // `turnback --help | head` is not a failure.
            let _ = error.print();
            Ok(Exit::DONE)
        }
        ErrorKind::InvalidSubcommand => {
            let mut text = |kind| error.remove(kind).map(|value| value.to_string());
            let typed = text(ContextKind::InvalidSubcommand).unwrap_or_default();
            let hint = text(ContextKind::SuggestedSubcommand).map(|meant| format!(" Did you mean {meant}?"));
            Err(failure(format!(
                "unknown command '{typed}'.{} See `turnback --help`.",
                hint.unwrap_or_default()
            )))
        }
        _ => {
            // The message quotes what was typed.
            error.to_string().lines().for_each(|line| terminal::print_aside(&terminal::plain(line)));
            Ok(Exit::FAILED)
        }
    }
}

fn dispatch() -> Result {
    let first = std::env::args_os().nth(1).unwrap_or_default();
    if first == parser::COMMAND {
        return Ok(parser::serve().map(|()| Exit::DONE)?);
    }
    // Describing every command takes longer than most of them run.
    let named = entries().find(|entry| first == entry.name);
    let program = named.map_or_else(program, |entry| bare_program().subcommand(entry.command()));
    match program.try_get_matches() {
        Ok(matches) => {
            let (name, matches) = matches.subcommand().expect("a command is required");
            (entries().find(|entry| entry.name == name).expect("it came from this list").run)(matches)
        }
        Err(error) => usage_error(error),
    }
}

/// Returns the exit status.
pub fn main() -> i32 {
    let ended = dispatch();
    let written = terminal::finish();
    let exit = ended.and_then(|exit| written.map(|()| exit)).unwrap_or_else(|stop| {
        terminal::warn(&stop.message);
        stop.exit
    });
    exit.0
}
