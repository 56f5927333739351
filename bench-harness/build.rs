//! Records the compiler for the report, and builds the Boost shim if asked.

use std::{env, process::Command};

fn main() {
    let rustc = Command::new(env::var_os("RUSTC").expect("cargo sets RUSTC")).arg("-V").output();
    let version = rustc.expect("rustc runs").stdout;
    println!("cargo::rustc-env=HARNESS_RUSTC={}", String::from_utf8_lossy(&version).trim());
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().replace('\x1f', " ");
    println!("cargo::rustc-env=HARNESS_RUSTFLAGS={flags}");
    println!("cargo::rerun-if-changed=build.rs");

    #[cfg(feature = "boost")]
    {
        println!("cargo::rerun-if-changed=src/subjects/boost.cpp");
        println!("cargo::rerun-if-env-changed=BOOST_INCLUDE_DIR");
        cc::Build::new()
            .cpp(true)
            .std("c++17")
            .opt_level(3)
            .warnings(false)
            .flag("-march=native")
            .define("NDEBUG", None)
            .includes(env::var_os("BOOST_INCLUDE_DIR"))
            .file("src/subjects/boost.cpp")
            .compile("boost_shim");
    }
}
