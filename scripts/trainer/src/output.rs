//! A network or a model, and beside it the record of how it was made.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cinto_files::{Draft, ensure_same_kind, read_up_to, write_whole};
use serde_json::Value;

/// Fails now, and not after an hour's work, if `write` would. It is not to replace a file of
/// another kind, such as one of the run's inputs.
pub fn check(path: &Path, magic: &[u8]) -> Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    Draft::new(path)
        .and_then(|_| ensure_same_kind(path, magic))
        .with_context(|| cannot_write(path))?;
    let path = path.with_added_extension("json");
    let check_provenance = || {
        Draft::new(&path)?;
        let old = if path.exists() { read_up_to(&path, 1)? } else { Vec::new() };
        let is_ours =
            serde_json::from_slice::<Value>(&old).is_ok_and(|old| old["settings"].is_object());
        ensure!(old.is_empty() || is_ours, "it holds something else, which would be lost");
        Ok(())
    };
    check_provenance().with_context(|| cannot_write(&path))
}

pub fn write(path: &Path, bytes: &[u8], provenance: &Value) -> Result<()> {
    write_whole(path, &[bytes])?;
    let provenance = serde_json::to_vec_pretty(provenance)?;
    write_whole(&path.with_added_extension("json"), &[&provenance, b"\n"])
}

/// Whether each of some settings has the same value among others, of which there may be more.
pub fn is_repeated(settings: &Value, among: &Value) -> bool {
    settings
        .as_object()
        .is_some_and(|all| all.iter().all(|(name, value)| among.get(name) == Some(value)))
}
