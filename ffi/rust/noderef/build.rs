//! Finds the libraries through pkg-config.

use std::{env, error::Error, fs, os::unix::fs::symlink, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let with_ir = env::var_os("CARGO_FEATURE_IR").is_some();
    let package = if with_ir { "noderef-ir" } else { "noderef" };
    let library = pkg_config::Config::new()
        .atleast_version(env!("CARGO_PKG_VERSION"))
        .print_system_libs(false)
        .probe(package)
        .unwrap_or_else(|error| panic!("{error}"));

    // `cargo run` and `cargo test` show the dynamic loader only those search paths that lie
    // inside the target directory, so that is where links to the libraries go.
    let links = PathBuf::from(env::var("OUT_DIR")?).join("lib");
    if links.exists() {
        fs::remove_dir_all(&links)?;
    }
    fs::create_dir(&links)?;
    println!("cargo::rustc-link-search=native={}", links.display());
    for name in library.libs.iter().map(|name| format!("lib{name}.so.1")) {
        let mut candidates = library.link_paths.iter().map(|folder| folder.join(&name));
        if let Some(file) = candidates.find(|file| file.exists()) {
            symlink(file, links.join(name))?;
        }
    }

    // Cargo passes linker arguments to this package's own programs only. Dependents' build
    // scripts get the path as DEP_NODEREF_RPATH.
    let rpath = env::join_paths(&library.link_paths)?;
    let rpath = rpath.to_string_lossy();
    println!("cargo::metadata=rpath={rpath}");
    if !rpath.is_empty() {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{rpath}");
    }
    Ok(())
}
