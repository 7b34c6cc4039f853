//! Takes in the pages that `npm run build` made. Without them all but `review` and `export` still works.

use std::path::Path;
use std::{env, fs};

const PAGES: &str = "../bindings/dist/pages";

fn main() {
    println!("cargo::rerun-if-changed={PAGES}");
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    for name in ["review.html", "export.html"] {
        let page = fs::read(Path::new(PAGES).join(name)).unwrap_or_else(|_| {
            println!("cargo::warning={name} is left out. Run `npm run build` first.");
            Vec::new()
        });
        fs::write(Path::new(&out).join(name), page).expect("the build folder can be written");
    }
}
