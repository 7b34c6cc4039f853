use super::install::agent_parser;
use crate::exit::{Exit, Result};
use crate::frame::Run;
use turnback_core::agents::Adapter;

/// Run the MCP server on stdio; agents start this
#[derive(clap::Args)]
pub struct Mcp {
    /// The agent that starts it, whose unended turns it ends when that agent exits
    #[arg(value_parser = agent_parser())]
    agent: Option<&'static Adapter>,
}

impl Run for Mcp {
    fn run(self) -> Result {
        crate::mcp::serve(self.agent);
        Ok(Exit::DONE)
    }
}
