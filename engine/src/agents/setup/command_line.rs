//! A hook's command line: for sh, bash, zsh and fish alike, or on Windows for PowerShell.
//!
//! It succeeds and says nothing when Turnback has been removed, since some agents refuse to work otherwise.

use crate::world::{Command, Platform};
use turnback_core::agents::Launch;

pub const HOME_VARIABLE: &str = "TURNBACK_HOME";

const POSIX_ENDING: &str = " 2>/dev/null || true";
const POWERSHELL_ENDING: &str = " 2>$null } catch {}; exit 0";

fn quote(platform: Platform, word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_./-".contains(letter);
    let escape = |letter: char| match letter {
        '\'' | '\u{2018}'..='\u{201b}' if platform == Platform::Windows => format!("{letter}{letter}"),
        // Inside quotes, fish reads a backslash as an escape and the others do not.
        '\'' | '\\' if platform != Platform::Windows => format!("'\\{letter}'"),
        _ => letter.to_string(),
    };
    if platform != Platform::Windows && !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.chars().map(escape).collect::<String>())
}

pub fn assignment(platform: Platform, name: &str, value: &str) -> String {
    let start = if platform == Platform::Windows { "$env:" } else { "export " };
    format!("{start}{name}={}; ", quote(platform, value))
}

pub fn command_line(platform: Platform, Launch { program, args, env }: &Launch) -> String {
    // The home comes first: by that, each release knows the hooks of the others.
    let (home, others): (Vec<_>, Vec<_>) = env.iter().partition(|(name, _)| *name == HOME_VARIABLE);
    let variables: String =
        home.into_iter().chain(others).map(|(name, value)| assignment(platform, name, value)).collect();
    let words: Vec<String> = std::iter::once(program).chain(args).map(|word| quote(platform, word)).collect();
    match platform {
        Platform::Windows => format!("{variables}try {{ & {}{POWERSHELL_ENDING}", words.join(" ")),
        _ => format!("{variables}{}{POSIX_ENDING}", words.join(" ")),
    }
}

/// The line with nothing to hide its failure.
fn unguarded(line: &str) -> String {
    match line.strip_suffix(POWERSHELL_ENDING) {
        Some(start) => start.replacen("; try { & ", "; & ", 1),
        None => line.strip_suffix(POSIX_ENDING).unwrap_or(line).to_owned(),
    }
}

/// Whichever copy of Turnback wrote it, and wherever that copy was.
pub fn is_hook_of(line: &str, agent: &str) -> bool {
    let plain = unguarded(line).replace('\'', "");
    let start = plain.strip_prefix("export ").or(plain.strip_prefix("$env:"));
    start.is_some_and(|rest| rest.starts_with(&format!("{HOME_VARIABLE}=")))
        && plain.trim_end_matches(" --standby").ends_with(&format!(" hook {agent}"))
}

/// Runs the line as an agent would, but lets it fail.
pub fn in_shell(platform: Platform, line: &str) -> Command {
    let (program, options): (_, &[&str]) = match platform {
        Platform::Windows => ("powershell.exe", &["-NoProfile", "-Command"]),
        _ => ("/bin/sh", &["-c"]),
    };
    let args = options.iter().map(|&option| option.to_owned()).chain([unguarded(line)]).collect();
    Command { program: program.to_owned(), args, ..Command::default() }
}
