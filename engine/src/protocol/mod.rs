//! Requests by name, with JSON in and out: what a JavaScript host, a page or another process sends.

mod alone;
mod history;
mod review;
mod workspace;

pub use alone::answer_alone;
pub use review::answer_review;
pub use workspace::{Reply, answer, step};

use crate::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};

/// One request: the name of a method, and its argument as JSON.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub method: &'a str,
    pub json: &'a str,
}

impl Request<'_> {
    pub fn parse<T: DeserializeOwned>(self) -> Result<T> {
        serde_json::from_str(self.json).map_err(|error| {
            let cause = error.to_string();
            Error::bad_request(format!(
                "Invalid {} request: {}",
                self.method,
                cause.split(" at line ").next().unwrap_or_default()
            ))
        })
    }

    fn unknown(self) -> Error {
        Error::bad_request(format!("Unknown method: {}", self.method))
    }
}

/// Reads the named fields of a request's object: `fields!(request => turn: u32, path: String);`
macro_rules! fields {
    ($request:expr => $($name:ident: $type:ty),+) => {
        let ($($name,)+) = {
            #[derive(serde::Deserialize)]
            #[serde(rename_all = "camelCase")]
            struct Fields { $($name: $type),+ }
            let Fields { $($name),+ } = $request.parse()?;
            ($($name,)+)
        };
    };
}
use fields;

fn json(answer: &impl Serialize) -> Result<String> {
    serde_json::to_string(answer).map_err(|error| Error::failure(error.to_string()))
}
