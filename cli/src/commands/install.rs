use crate::exit::{Exit, Result, refusal};
use crate::frame::Run;
use crate::native;
use crate::terminal::{Style, paint, plain, print, print_all, warn};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use turnback_core::agents::{ADAPTERS, Adapter, Launch, adapter};
use turnback_engine::agents::setup::{
    Installed, SetupOptions, check_agent, install_agent, is_present, uninstall_agent,
};
use turnback_engine::location::default_home;
use turnback_engine::world::System;

/// Record agents' turns in every project, by adding to their settings
#[derive(clap::Args)]
pub struct Install {
    /// Every agent on this machine, by default
    #[arg(value_parser = agent_parser())]
    agent: Option<&'static Adapter>,
    /// Where MCP servers are not allowed: slower, and the agent gets no history tools
    #[arg(long)]
    no_mcp: bool,
}

/// Take Turnback out of agents' settings; the history stays
#[derive(clap::Args)]
pub struct Uninstall {
    /// All of them, by default
    #[arg(value_parser = agent_parser())]
    agent: Option<&'static Adapter>,
}

pub fn agent_parser() -> impl TypedValueParser<Value = &'static Adapter> {
    PossibleValuesParser::new(ADAPTERS.map(|agent| agent.name))
        .map(|name| adapter(&name).expect("it is listed"))
}

pub fn setup_options(system: &dyn System) -> SetupOptions {
    SetupOptions { home: default_home(system), env: None }
}

/// One agent's bad settings do not keep the others from being done.
fn for_each(agents: Vec<&'static Adapter>, mut work: impl FnMut(&'static Adapter) -> Result<()>) -> Exit {
    let failures = agents.into_iter().filter_map(|agent| work(agent).err().map(|stop| warn(&stop.message)));
    if failures.count() == 0 { Exit::DONE } else { Exit::FAILED }
}

fn changed_lines(Installed { changed, skill, .. }: &Installed) -> Vec<String> {
    changed.iter().chain(skill).map(|path| format!("  changed {}", plain(path))).collect()
}

/// A link on PATH outlives an upgrade that removes the versioned folder behind it.
fn own_launch() -> Result<Launch> {
    let program = std::env::current_exe()?;
    let real = program.canonicalize()?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut links = std::env::split_paths(&path).filter_map(|folder| Some(folder.join(program.file_name()?)));
    let link = links.find(|link| link.is_absolute() && link.canonicalize().is_ok_and(|it| it == real));
    let program = native::spell_path(link.unwrap_or(program.clone()));
    Ok(Launch { program, args: Vec::new(), env: Default::default() })
}

impl Run for Install {
    fn run(self) -> Result {
        let system = &*native::world();
        let options = setup_options(system);
        let found = || ADAPTERS.into_iter().filter(|agent| is_present(system, agent, &options)).collect();
        let agents: Vec<_> = self.agent.map_or_else(found, |agent| vec![agent]);
        if agents.is_empty() {
            let names = ADAPTERS.map(|agent| agent.name).join("|");
            return Err(refusal(format!(
                "No agent was found on this machine. Name one: turnback install {names}"
            )));
        }
        let mut ready = Vec::new();
        let exit = for_each(agents, |agent| {
            let changed =
                changed_lines(&install_agent(system, agent, &options, own_launch()?, !self.no_mcp)?);
            let (title, problems) = (agent.title, check_agent(system, agent, &options).problems);
            print(match (changed.is_empty(), problems.is_empty()) {
                (false, true) => format!("Installed Turnback in {title}."),
                (false, false) => {
                    format!("Added Turnback to the settings of {title}, but it will not record yet:")
                }
                (true, true) => format!("Turnback is already installed in {title}."),
                (true, false) => {
                    format!("Turnback is already installed in {title}, but it will not record yet:")
                }
            });
            print_all(problems.iter().map(|problem| format!("  {}", paint(Style::Yellow, plain(problem)))));
            print_all(changed);
            ready.extend(problems.is_empty().then_some(title));
            Ok(())
        });
        if !ready.is_empty() {
            print(format_args!("History is kept in {}.", plain(&options.home)));
            let session = if let [title] = ready[..] { format!("{title} session") } else { "session".into() };
            print(format_args!("Start a new {session}, and `turnback log` will show its turns."));
        }
        Ok(exit)
    }
}

impl Run for Uninstall {
    fn run(self) -> Result {
        let system = &*native::world();
        let options = setup_options(system);
        let mut was_installed = false;
        let exit = for_each(self.agent.map_or(ADAPTERS.to_vec(), |agent| vec![agent]), |agent| {
            let changed = changed_lines(&uninstall_agent(system, agent, &options)?);
            if !changed.is_empty() {
                was_installed = true;
                print(format_args!("Removed Turnback from {}.", agent.title));
                print_all(changed);
            }
            Ok(())
        });
        if was_installed {
            print(format_args!("History stays in {}.", plain(&options.home)));
        } else if exit == Exit::DONE {
            print(format_args!(
                "Turnback is not installed in {}.",
                self.agent.map_or("any agent", |it| it.title)
            ));
        }
        Ok(exit)
    }
}
