use crate::child::catch_signals;
use crate::context::{current_folder, number, open_root, recorded_root, with_history};
use crate::exit::{Exit, Result, failure};
use crate::frame::Run;
use crate::native::{env, io_error, world};
use crate::terminal::{flush, is_watched, plain, print};
use crate::walk::walk;
use crate::web::routes::routes;
use crate::web::{review_page, server};
use std::io::ErrorKind;
use turnback_core::undo::Scope;
use turnback_engine::location::find_root;
use turnback_engine::review::ChangesRequest;

/// As many files as the page asks for first.
const FIRST_FILES: u32 = 24;

/// Review, keep and undo changes in the browser, or with --terminal here
#[derive(clap::Args)]
pub struct Review {
    /// The turn to open on; all that is pending by default
    #[arg(value_parser = number)]
    turn: Option<u32>,
    /// The loopback port; any free one by default
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Walk the pending hunks here: keep, undo, comment or skip each
    #[arg(long, conflicts_with_all = ["port", "no_open"])]
    terminal: bool,
}

/// The address is printed anyway, so a browser that does not start is no failure.
fn open_browser(address: String) {
    let has_screen =
        ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].into_iter().any(|name| env(name).is_some());
    let _ = match env("BROWSER") {
        Some(browser) => open::with_detached(address, browser),
        None if has_screen || !cfg!(target_os = "linux") => open::that_detached(address),
        None => Ok(()),
    };
}

impl Run for Review {
    fn run(self) -> Result {
        let scope = self.turn.map_or(Scope::ALL_PENDING, |turn| Scope::Turn { turn });
        if self.terminal {
            return with_history(|workspace| walk(workspace, scope));
        }
        let page = review_page()?;
        // The page may be opened before the agent's first turn.
        let workspace = match recorded_root()? {
            Some(root) => open_root(&root)?,
            None => open_root(&find_root(&*world(), &current_folder()?)?)?,
        };
        workspace.review.catch_up()?;
        self.turn.map(|turn| workspace.context.store.existing_turn(turn)).transpose()?;
        let (port, (routes, jobs)) = (self.port.unwrap_or(0), routes());
        let addresses = server::start(port, page, routes).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => {
                failure(format!("Port {port} is in use. Choose another, or leave out --port."))
            }
            _ => failure(format!("Cannot serve the page: {}", io_error(error))),
        })?;
        catch_signals();
        let place = self.turn.map(|turn| format!("&turn={turn}")).unwrap_or_default();
        print(format_args!(
            "Reviewing {} at\n  {}{place}\nPress Ctrl+C to stop.",
            plain(workspace.root()),
            addresses.lasting
        ));
        flush();
        if !self.no_open && is_watched() {
            open_browser(addresses.for_launch + &place);
        }
        // Diffed while the browser starts. If that fails, so does the page's own request, and the page says why.
        let _ = workspace.review.changes(&ChangesRequest { scope, path: None, first: Some(FIRST_FILES) });
        jobs.work_on(&workspace);
        Ok(Exit::DONE)
    }
}
