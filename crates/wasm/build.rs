//! Gives the worker as much stack as a native main thread has. WebAssembly's default is 1 MB.

#![allow(clippy::disallowed_methods, reason = "a build script is not the core")]

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg-bins=-zstack-size={}", 8 << 20);
    }
    println!("cargo::rerun-if-changed=build.rs");
}
