//! `turnback mcp`: the history tools for the model, and the resident recorder for the agent's hooks.

mod inbox;
mod protocol;

use crate::native;
use crate::resident::{self, Address};
use crate::terminal::warn;
use inbox::{Inbox, Work};
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::time::{Duration, Instant};
use turnback_core::agents::Adapter;
use turnback_engine::agents::{HookHandler, OpenWorkspaces, Recorders, Role};
use turnback_engine::location::{default_home, find_root, has_store};
use turnback_engine::recorder::RecorderOptions;
use turnback_engine::world::World;
use turnback_engine::{Error, Result};

pub const MAX_MESSAGE_MIB: u64 = 64;
const WORK_BETWEEN_TRIMS: Duration = Duration::from_millis(200);

struct Server {
    world: World,
    home: String,
    agent: Option<&'static Adapter>,
    hooks: HookHandler<OpenWorkspaces>,
    inbox: Inbox,
    /// The roots whose events other processes may hand over.
    listening: HashSet<String>,
    /// The root that the agent was started in, and a lock that all its servers there share.
    presence: Option<(String, File)>,
    /// Since free memory was last given back.
    worked: Duration,
}

/// Serves on stdio until the agent lets go.
pub fn serve(agent: Option<&'static Adapter>) {
    let world = native::world();
    let home = default_home(&*world);
    let options = || RecorderOptions { resident: true, ..RecorderOptions::default() };
    let workspaces = OpenWorkspaces::new(world.clone(), home.clone(), options);
    let hooks = HookHandler::new(world.clone(), home.clone(), Role::Server, workspaces);
    let (listening, presence, worked) = Default::default();
    let mut server = Server { world, home, agent, hooks, inbox: Inbox::open(), listening, presence, worked };
    while server.step().is_ok() {}
    if let Err(error) = server.close() {
        warn(&error.message);
    }
}

impl Server {
    /// Fails once the agent has gone.
    fn step(&mut self) -> io::Result<()> {
        let ticks = self.hooks.recorders.iter().filter_map(|workspace| workspace.recorder.next_tick());
        let pause = ticks.reduce(f64::min);
        if pause != Some(0.0) && self.worked > WORK_BETWEEN_TRIMS {
            self.worked = Duration::ZERO;
            native::give_back_free_memory();
        }
        let work = self.inbox.next(pause);
        let began = Instant::now();
        self.carry_out(work).map(|()| self.worked += began.elapsed())
    }

    fn carry_out(&mut self, work: Work) -> io::Result<()> {
        match work {
            Work::Message(line) => {
                if let Some(answer) = self.answer(&line) {
                    io::stdout().write_all(format!("{answer}\n").as_bytes())?;
                }
                if let Some(root) = self.hooks.latest().map(|(_, root)| root.to_owned()) {
                    self.listen(root);
                }
            }
            Work::Delivery { root, delivery, reply } => {
                let _ = reply.send(self.hooks.recorders.deliver(&root, &delivery).ok());
            }
            Work::Tick => {
                for workspace in self.hooks.recorders.iter().filter(|it| it.recorder.next_tick() == Some(0.0))
                {
                    // The next event reports what fails here.
                    let _ = workspace.context.begin_request();
                    workspace.recorder.tick();
                }
            }
            Work::Stop => return Err(io::ErrorKind::UnexpectedEof.into()),
        }
        Ok(())
    }

    fn start_root(&self) -> Result<String> {
        find_root(&*self.world, &self.world.current_folder().map_err(Error::from)?)
    }

    /// Agents start the server in their project. Nothing there is read until an event comes.
    fn settle_in(&mut self) {
        let Ok(root) = self.start_root() else { return };
        self.listen(root.clone());
        let lock = self
            .agent
            .and_then(|agent| Address::of(&*self.world, &self.home, &root).lock_file(agent.name).ok());
        self.presence = lock.filter(|lock| lock.try_lock_shared().is_ok()).map(|lock| (root, lock));
    }

    fn listen(&mut self, root: String) {
        if self.listening.insert(root.clone()) {
            resident::listen(Address::of(&*self.world, &self.home, &root), self.inbox.door(root));
        }
    }

    fn close(&mut self) -> Result<()> {
        self.hooks.end_sessions()?;
        let Some((agent, (root, lock))) = self.agent.zip(self.presence.take()) else { return Ok(()) };
        let is_last = lock.unlock().is_ok() && lock.try_lock().is_ok();
        if is_last && has_store(&*self.world, &self.home, &root) {
            self.hooks.end_turns_of(agent, &root)?;
        }
        Ok(())
    }
}
