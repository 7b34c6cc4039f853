use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::mcp::MAX_MESSAGE_MIB;
use crate::resident::NearestRecorders;
use crate::{native, terminal};
use std::io::{self, IsTerminal, Read};
use turnback_core::agents::{ADAPTERS, adapter};
use turnback_engine::agents::{HookHandler, Role, failure_output};
use turnback_engine::location::default_home;

/// Record one hook payload from stdin; agents call this
#[derive(clap::Args)]
#[command(override_usage = "turnback hook AGENT [--standby] < PAYLOAD")]
#[command(after_help = "With --standby, it records only if the MCP server does not.")]
pub struct Hook {
    // Checked here, since a usage error would exit with 2, which agents take as an order to block the call.
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Run for Hook {
    fn run(self) -> Result {
        let world = native::world();
        let raised_at = world.now();
        let role = match self.words.get(1..).unwrap_or_default() {
            [] => Some(Role::Command),
            [flag] if flag == "--standby" => Some(Role::Standby),
            _ => None,
        };
        let agent = self.words.first().and_then(|name| adapter(name));
        let Some((agent, role)) = agent.zip(role).filter(|_| !io::stdin().is_terminal()) else {
            let names = ADAPTERS.map(|agent| agent.name).join("|");
            terminal::print_aside(&format!("Usage: turnback hook {names} [--standby] < PAYLOAD"));
            return Ok(Exit::REFUSED);
        };
        let home = default_home(&*world);
        let recorders = NearestRecorders::new(&world, &home, Default::default);
        let mut handler = HookHandler::new(world, home, role, recorders);
        let output = match read_payload() {
            Ok(payload) => handler.handle(agent, &payload, None, raised_at),
            Err(error) => failure_output(&error),
        };
        if !output.is_empty() {
            terminal::print(output);
        }
        // If the agent has stopped listening, that is no failure of the hook's.
        let _ = terminal::finish();
        Ok(Exit::DONE)
    }
}

fn read_payload() -> io::Result<Vec<u8>> {
    let mut payload = Vec::new();
    io::stdin().take((MAX_MESSAGE_MIB << 20) + 1).read_to_end(&mut payload)?;
    if payload.len() as u64 > MAX_MESSAGE_MIB << 20 {
        return Err(io::Error::other(format!(
            "The hook payload is over the limit of {MAX_MESSAGE_MIB} MiB."
        )));
    }
    Ok(payload)
}
