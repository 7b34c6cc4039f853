//! The review page's server: on loopback, and only for the page that holds this run's token.

use super::http::{self, Request, Response};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};
use std::thread;
use turnback_engine::Result;
use turnback_engine::error::ErrorKind;

/// Answers a path and the request's JSON with JSON. It is called only once the token has been checked.
pub type Routes = dyn Fn(&str, &str) -> Result<String> + Send + Sync;

pub struct Addresses {
    /// Holds the token: whoever has it can read and undo.
    pub lasting: String,
    /// Works once. It is for a browser's command line, which other users of the machine can read.
    pub for_launch: String,
}

struct Server {
    page: &'static str,
    routes: Box<Routes>,
    token: String,
    ticket: Mutex<Option<String>>,
}

fn new_secret() -> String {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

/// Compares hashes, so that the time taken says nothing of the secret.
fn bears(request: &Request, secret: &str) -> bool {
    let given = request.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
    given.is_some_and(|given| Sha256::digest(given) == Sha256::digest(secret))
}

/// Any port, since a tunnel may forward another. A name that merely resolves to loopback is refused.
fn is_loopback(host: &str) -> bool {
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost" | "[::1]")
}

impl Server {
    fn answer(&self, request: &Request) -> Response {
        let text = |status, body: &str| Response { status, media_type: "text/plain", body: body.into() };
        let data = |status, body| Response { status, media_type: "application/json", body };
        let host = request.header("host").unwrap_or_default();
        if !is_loopback(host) {
            return text(403, "This server answers only to 127.0.0.1 and localhost.");
        }
        if request.header("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return text(403, "This server answers only to its own page.");
        }
        match (request.method.as_str(), request.path.as_str(), &request.body) {
            ("GET", "/", _) => Response { status: 200, media_type: "text/html", body: self.page.into() },
            ("POST", "/ticket", _) if self.redeem(request) => data(200, json!(self.token).to_string()),
            ("POST", ..) if !bears(request, &self.token) => {
                text(401, "This address is out of date. Open the one that turnback review printed.")
            }
            ("POST", _, None) => text(413, "A request must state its length, of 1 MiB at most."),
            ("POST", path, Some(body)) => match (self.routes)(path, &String::from_utf8_lossy(body)) {
                Ok(answer) => data(200, answer),
                Err(error) if error.kind == ErrorKind::BadRequest => text(400, &error.message),
                Err(error) => data(400, json!({ "kind": error.kind, "message": error.message }).to_string()),
            },
            _ => text(404, "Not found."),
        }
    }

    fn redeem(&self, request: &Request) -> bool {
        self.ticket.lock().is_ok_and(|mut ticket| ticket.take_if(|ticket| bears(request, ticket)).is_some())
    }
}

/// Serves on other threads until the process ends. With port 0, the system picks a free one.
pub fn start(port: u16, page: &'static str, routes: Box<Routes>) -> io::Result<Addresses> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let (base, token, ticket) = (format!("http://{}/", listener.local_addr()?), new_secret(), new_secret());
    let addresses =
        Addresses { lasting: format!("{base}#token={token}"), for_launch: format!("{base}#ticket={ticket}") };
    let server = Arc::new(Server { page, routes, token, ticket: Mutex::new(Some(ticket)) });
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let server = server.clone();
            // If there is no thread to be had, the connection closes and the page tries again.
            let _ =
                thread::Builder::new().spawn(move || http::serve(&stream, |request| server.answer(request)));
        }
    });
    Ok(addresses)
}
