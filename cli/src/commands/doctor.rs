use super::install::setup_options;
use crate::context::{home, open_root, recorded_root, root_here};
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::native::world;
use crate::terminal::{Style, paint, plain, print, print_all, print_json};
use crate::text::{mebibytes, plural};
use turnback_core::agents::ADAPTERS;
use turnback_engine::agents::setup::{AgentCheck, check_agent, is_present};
use turnback_engine::exclusion::{check_recorded, check_settings};
use turnback_engine::location::store_folder;
use turnback_engine::store::{Repaired, StoreReport, repair};

const REPAIR_HINT: &str = "`turnback doctor --repair` keeps all that can be read.";

/// Check each agent's wiring and this folder's history; exits with 1 on a problem
#[derive(clap::Args)]
pub struct Doctor {
    /// Set a damaged history aside, and go on with all of it that can be read
    #[arg(long)]
    repair: bool,
    /// Print an array of findings
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Finding {
    subject: String,
    state: String,
    problems: Vec<String>,
}

/// The agents that most people use are listed even where they are absent.
const ALWAYS_LISTED: usize = 2;

fn agent_findings() -> Vec<Finding> {
    let system = &*world();
    let options = setup_options(system);
    let finding = |(index, agent)| {
        let AgentCheck { installed, problems } = check_agent(system, agent, &options);
        let state = match (problems.is_empty(), installed) {
            (false, _) => "needs attention".into(),
            (true, true) => "wired up".into(),
            _ if index >= ALWAYS_LISTED && !is_present(system, agent, &options) => return None,
            _ => format!("not installed (turnback install {})", agent.name),
        };
        Some(Finding { subject: agent.title.into(), state, problems })
    };
    ADAPTERS.into_iter().enumerate().filter_map(finding).collect()
}

/// Nothing while it is on.
fn recording_finding(root: &str) -> Option<Finding> {
    let (system, home) = (&*world(), home());
    let why = check_recorded(system, &home, root).err()?.message;
    let is_wished = check_settings(system, &home).is_ok();
    let (state, problems) = if is_wished { (why, vec![]) } else { ("off".into(), vec![why]) };
    Some(Finding { subject: "Recording".into(), state, problems })
}

fn history_finding(root: Option<&str>) -> Finding {
    let checked = root.map(|root| open_root(root).map(|workspace| workspace.context.store.check()));
    let (state, problems) = match checked {
        None => ("nothing has been recorded in this folder".into(), vec![]),
        Some(Err(stop)) => ("cannot be opened".into(), vec![stop.message]),
        Some(Ok(StoreReport { folder, bytes, turns, versions, problems, .. })) => {
            let verdict = if problems.is_empty() { "sound" } else { "damaged" };
            let (turns, versions) = (plural(turns, "turn"), plural(versions, "version"));
            (format!("{verdict}: {turns}, {versions}, {} in {folder}", mebibytes(bytes)), problems)
        }
    };
    Finding { subject: "History".into(), state, problems }
}

fn repair_finding(root: &str) -> Result<Finding> {
    let world = world();
    let Repaired { turns, set_aside } = repair(&*world, &store_folder(&*world, &home(), root), root)?;
    let state = format!(
        "kept {}. The damaged file is now {set_aside}; remove it when you wish.",
        plural(turns, "turn")
    );
    Ok(Finding { subject: "Repair".into(), state, problems: vec![] })
}

impl Run for Doctor {
    fn run(self) -> Result {
        let root = recorded_root()?;
        let mut findings = agent_findings();
        findings.extend(recording_finding(&root_here()?));
        let mut history = history_finding(root.as_deref());
        if !history.problems.is_empty() && !history.problems.concat().contains("--repair") {
            history.problems.push(REPAIR_HINT.into());
        }
        match root.filter(|_| self.repair && !history.problems.is_empty()) {
            Some(root) => findings.extend([repair_finding(&root)?, history_finding(Some(&root))]),
            None => findings.push(history),
        }
        if self.json {
            print_json(&findings);
        } else {
            for Finding { subject, state, problems } in &findings {
                print(format_args!("{} {}", paint(Style::Bold, format_args!("{subject:12}")), plain(state)));
                print_all(
                    problems.iter().map(|problem| format!("  {}", paint(Style::Yellow, plain(problem)))),
                );
            }
        }
        Ok(if findings.iter().all(|finding| finding.problems.is_empty()) {
            Exit::DONE
        } else {
            Exit::REFUSED
        })
    }
}
