//! The review page, served or as one file.

mod editor;
mod http;
pub mod routes;
pub mod server;

use crate::exit::{Result, failure};
use serde::Serialize;

/// Where a built page holds its data.
const NO_DATA: &str = r#"id="data">null<"#;

fn built(page: &'static str) -> Result<&'static str> {
    let missing = || failure("This program was built without its pages. Build it with `npm run build`.");
    Some(page).filter(|page| !page.is_empty()).ok_or_else(missing)
}

pub fn review_page() -> Result<&'static str> {
    built(include_str!(concat!(env!("OUT_DIR"), "/review.html")))
}

pub fn export_page(data: &impl Serialize) -> Result<String> {
    let page = built(include_str!(concat!(env!("OUT_DIR"), "/export.html")))?;
    // Nothing in it can then end its element.
    let json = serde_json::to_string(data).expect("plain data serialises").replace('<', r"\u003c");
    Ok(page.replacen(NO_DATA, &NO_DATA.replace("null", &json), 1))
}
