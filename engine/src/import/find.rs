//! Which logs belong to the workspace.

use super::{ImportRequest, LogFile, Work};
use crate::agents::folder_of;
use crate::context::WorkspaceContext;
use crate::world::World;
use crate::{Error, Result, local, location};
use std::collections::BTreeMap;
use turnback_core::import::{FoundLog, LogEntry, SessionLog, logs_among, session_logs};
use turnback_core::{paths, session_id};

/// Only a damaged row names a longer one, and resolving it would take very long.
pub(super) const MAX_PATH_BYTES: usize = 4096;

/// Each agent, and where in its folder the logs are.
const LOG_FOLDERS: [(&str, &[&str]); 3] =
    [("dsh", &["sessions"]), ("claude-code", &["projects"]), ("codex", &["sessions", "archived_sessions"])];

pub(super) struct Finder {
    /// Logs and folders that are still to be looked at, the next one last.
    places: Vec<String>,
    found: BTreeMap<String, FoundLog>,
}

fn is_wanted(request: &ImportRequest, agent: &str) -> bool {
    request.agent.as_ref().is_none_or(|wanted| wanted == agent)
}

impl Finder {
    pub fn new(context: &WorkspaceContext, request: &ImportRequest) -> Result<Finder> {
        let (system, platform) = (&*context.world, context.world.platform());
        let here = system.current_folder().unwrap_or_default();
        let agents = LOG_FOLDERS.into_iter().filter(|(agent, ..)| is_wanted(request, agent));
        if agents.clone().count() == 0 {
            return Err(Error::bad_request("Logs can be imported from dsh, claude-code and codex."));
        }
        // DSH has a plugin, and so is not among the agents that Turnback sets up.
        let of_dsh =
            || system.env("DSH_HOME").unwrap_or_else(|| platform.resolve(&system.home_folder(), ".dsh"));
        let usual = agents.flat_map(|(agent, folders)| {
            let home = folder_of(system, agent).unwrap_or_else(of_dsh);
            folders.iter().map(move |folder| format!("{home}/{folder}"))
        });
        let places = request.logs.clone().unwrap_or_else(|| usual.collect());
        let places = places.iter().rev().map(|place| platform.resolve(&here, place));
        let places = places.filter(|place| request.logs.is_some() || local::is_folder(system, place));
        Ok(Finder { places: places.collect(), found: BTreeMap::new() })
    }

    /// Looks at one place. After the last, it gives the logs in the order to read them.
    pub fn advance(&mut self, context: &WorkspaceContext, work: &mut Work) -> Option<Vec<SessionLog>> {
        let Some(place) = self.places.pop() else { return Some(self.choose(context, work)) };
        if let Err(error) = self.look_at(&context.world, &place) {
            work.tally.add_problem(&place, None, error.message);
        }
        None
    }

    /// Links to folders below a place are not followed.
    fn look_at(&mut self, world: &World, place: &str) -> Result<()> {
        if !local::is_folder(&**world, place) {
            self.found.extend(examine(world, place)?.map(|log| (place.to_owned(), log)));
            return Ok(());
        }
        let entries = world.files().list(&world.files().real_path(place)?)?;
        let (folders, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.is_folder);
        let logs = logs_among(files.into_iter().map(|entry| entry.name).collect());
        let inside = |name: String| world.platform().resolve(place, &name);
        self.places.extend(folders.into_iter().map(|entry| inside(entry.name)));
        self.places.extend(logs.into_iter().map(inside).filter(|log| !local::is_folder(&**world, log)));
        Ok(())
    }

    fn choose(&mut self, context: &WorkspaceContext, work: &mut Work) -> Vec<SessionLog> {
        let found = std::mem::take(&mut self.found).into_values();
        let found: Vec<_> = found.filter(|log| is_wanted(&work.request, &log.header.agent)).collect();
        let mut logs = session_logs(&found);
        logs.retain(|log| is_own_folder(context, &log.cwd));
        if let Some(typed) = &work.request.session {
            let ids = logs.iter().map(|own| &*own.log.header.session);
            let id = session_id::resolve(typed, ids).unwrap_or_default();
            let meant = logs.iter().find(|own| Some(&*own.log.header.session) == id);
            let meant = meant.map(|log| log.session.clone());
            logs.retain(|log| Some(&log.session) == meant.as_ref());
        }
        work.tally.report.logs = logs.len() as u32;
        work.progress.total = logs.iter().map(|own| own.log.size as f64).sum();
        logs
    }
}

/// Nothing if the log has no header, as one that holds no conversation has not. An error if damage hides it.
fn examine(world: &World, path: &str) -> Result<Option<FoundLog>> {
    let (mut file, mut damage) = (LogFile::open(world, path)?, None);
    while let Some(batch) = file.next_batch()? {
        for entry in batch.entries {
            match entry {
                LogEntry::Damage { problem, .. } => drop(damage.get_or_insert(problem)),
                LogEntry::Header { header } => {
                    let stat = file.stat;
                    let made_at = if stat.born_at > 0.0 {
                        stat.born_at.min(stat.modified_at)
                    } else {
                        stat.modified_at
                    };
                    return Ok(Some(FoundLog {
                        path: path.to_owned(),
                        header,
                        size: stat.size as u64,
                        made_at,
                    }));
                }
                _ => {}
            }
        }
    }
    damage.map_or(Ok(None), |damage| Err(Error::failure(format!("it has no readable header: {damage}"))))
}

/// A folder in a nested repository is another workspace's, and a home folder claims only itself.
fn is_own_folder(context: &WorkspaceContext, cwd: &str) -> bool {
    let (system, disk) = (&*context.world, &context.disk);
    if !system.platform().is_absolute(cwd) || cwd.len() > MAX_PATH_BYTES {
        return false;
    }
    // The child makes a link in last place resolve too.
    let child = disk.locate("child", Some(cwd));
    let is_foreign = |folder| {
        location::is_broad(system, &disk.root) || location::is_work_tree(system, &disk.native(folder))
    };
    !paths::is_outside(&child) && !paths::ancestors(&child).any(is_foreign)
}
