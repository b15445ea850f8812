//! Writes a test for each case that the browser runs, since wasm cannot look for files.
#![allow(clippy::disallowed_methods)]

use std::error::Error;
use std::fmt::Write;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    if env::var("CARGO_CFG_TARGET_FAMILY")? != "wasm" {
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }
    println!("cargo::rerun-if-changed=cases");
    let mut tests = String::new();
    for entry in WalkDir::new("cases").sort_by_file_name() {
        let file = entry?.into_path();
        let name = file.strip_prefix("cases")?.display().to_string();
        let Some(name) = name.strip_suffix(".case") else { continue };
        let text = fs::read_to_string(&file)?;
        if !text.lines().any(|line| line.starts_with("needs:") && line.contains("real-host")) {
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            writeln!(tests, "#[wasm_bindgen_test] fn {name}() {{ check({text:?}) }}")?;
        }
    }
    Ok(fs::write(env::var("OUT_DIR")? + "/cases.rs", tests)?)
}
