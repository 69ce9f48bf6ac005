//! Between releases the version has the commit in it, so that a match can tell two builds apart.

use std::path::Path;
use std::process::Command;

fn git(arguments: &str) -> Option<String> {
    let output = Command::new("git").args(arguments.split(' ')).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn main() {
    let mut version = env!("CARGO_PKG_VERSION").to_owned();
    println!("cargo::rerun-if-changed=build.rs");
    // A package may have been unpacked inside somebody else's repository.
    if Path::new("../.git").exists() && Path::new("../movegen").exists() {
        git("rev-parse --git-path logs/HEAD")
            .inspect(|log| println!("cargo::rerun-if-changed={log}"));
        if git("describe --tags --exact-match --match v*").is_none() {
            version.extend(git("rev-parse --short=7 HEAD").map(|commit| format!("+{commit}")));
        }
    }
    println!("cargo::rustc-env=CINTO_VERSION={version}");
}
