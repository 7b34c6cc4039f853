//! Questions about the history, and imports.

use super::{Request, fields, json};
use crate::history::ToolContext;
use crate::import::{Import, LogFile};
use crate::world::World;
use crate::{Error, Result, Workspace};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use turnback_core::query::Revert;

thread_local! {
    /// Work that goes on over several requests, under the handle that the host chose for it.
    static UNDER_WAY: RefCell<BTreeMap<u32, Box<dyn Any>>> = RefCell::default();
}

fn begin(handle: u32, work: impl Any) -> Result<String> {
    UNDER_WAY.with_borrow_mut(|all| all.insert(handle, Box::new(work)));
    json(&())
}

/// Work that fails is over.
fn go_on<Work: Any>(request: Request, step: impl FnOnce(&mut Work) -> Result<String>) -> Result<String> {
    let handle = request.parse()?;
    let work =
        UNDER_WAY.with_borrow_mut(|all| all.remove(&handle)).and_then(|work| work.downcast::<Work>().ok());
    let mut work = work.ok_or_else(|| Error::failure("The work was cut short. Start it again."))?;
    let answer = step(&mut work)?;
    begin(handle, *work).map(|_| answer)
}

/// Nothing if the method is another's.
pub(super) fn answer(workspace: &Workspace, request: Request) -> Result<Option<String>> {
    let answer = match request.method {
        "runTool" => {
            fields!(request => name: String, args: Value, caller: ToolContext);
            json(&workspace.run_tool(&name, args, &caller)?)
        }
        "prepareRevert" => {
            fields!(request => args: Value, caller: ToolContext);
            json(&workspace.prepare_revert(args, &caller)?)
        }
        "revertFile" => {
            fields!(request => revert: Revert, caller: ToolContext);
            json(&workspace.revert_file(&revert, &caller)?)
        }
        "why" => {
            fields!(request => path: String, cwd: Option<String>);
            json(&workspace.why(&path, cwd.as_deref())?)
        }
        "versionNote" => json(&workspace.version_note(&request.parse::<Vec<_>>()?)?),
        "shellDenial" => {
            fields!(request => command: String, cwd: Option<String>);
            json(&workspace.shell_denial(&command, cwd.as_deref()))
        }
        "beginImport" => {
            fields!(request => handle: u32);
            begin(handle, Import::new(&workspace.context, request.parse()?)?)
        }
        "stepImport" => go_on(request, |import: &mut Import| json(&import.step(&workspace.context)?)),
        _ => return Ok(None),
    };
    answer.map(Some)
}

/// The same, of those that need no workspace.
pub(super) fn answer_alone(world: &World, request: Request) -> Result<Option<String>> {
    let answer = match request.method {
        "beginLog" => {
            fields!(request => handle: u32, path: String);
            let cannot_read = |error| Error::from(error).while_doing(format_args!("Cannot read {path}"));
            begin(handle, LogFile::open(world, &path).map_err(cannot_read)?)
        }
        "stepLog" => go_on(request, |log: &mut LogFile| {
            json(&log.next_batch()?.map(|batch| {
                let texts =
                    batch.texts.into_iter().map(|(hash, bytes)| (hash, BASE64_STANDARD.encode(bytes)));
                (batch.entries, texts.collect::<Vec<_>>(), log.offset)
            }))
        }),
        "endWork" => {
            let handle = request.parse()?;
            json(&drop(UNDER_WAY.with_borrow_mut(|all| all.remove(&handle))))
        }
        _ => return Ok(None),
    };
    answer.map(Some)
}
