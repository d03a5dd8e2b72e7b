//! A release server carries the site inside, and cargo alone cannot build that.

use std::{env, path::Path};

const SITE: &str = "target/site";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_release_server =
        env::var("PROFILE").as_deref() == Ok("release") && env::var_os("CARGO_FEATURE_SSR").is_some();
    if !is_release_server && env::var_os("CARGO_FEATURE_EMBED").is_none() {
        return;
    }
    println!("cargo::rerun-if-changed={SITE}");
    // Only a release's site is compressed.
    let wasm = if is_release_server { "pkg/rollcall.wasm.br" } else { "pkg/rollcall.wasm" };
    if !Path::new(SITE).join(wasm).exists() {
        println!(
            "cargo::error=cargo alone cannot build Rollcall's pages. In a clone, run `make dist`, and copy dist/rollcall to your PATH."
        );
    }
}
