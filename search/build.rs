//! Chooses the network to build in: the file that `CINTO_NETWORK` names, or else our own.

fn main() {
    println!("cargo::rerun-if-env-changed=CINTO_NETWORK");
    let named = std::env::var("CINTO_NETWORK").ok().filter(|path| !path.is_empty());
    let path = named.as_deref().unwrap_or("../../../nets/evaluation.nnue");
    println!("cargo::rustc-env=CINTO_NETWORK={path}");
}
