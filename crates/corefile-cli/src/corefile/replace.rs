//! Replaces files atomically: a reader sees the old bytes or the new ones, never a part.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::input::Input;

/// Writes every new text beside its file before it replaces any, so that a full disk changes none of them.
pub fn replace_all<'a>(changes: impl Iterator<Item = (&'a Input, &'a str)>) -> Result<(), String> {
    let failed = |path: &Path, error: io::Error| format!("{} was left as it is: {error}.", path.display());
    let mut staged = Vec::new();
    for (file, text) in changes {
        staged.push(stage(&file.path, &file.encoding.encode(text)).map_err(|error| failed(&file.path, error))?);
    }
    for (new, target) in staged {
        new.persist(&target).map_err(|error| failed(&target, error.error))?;
    }
    Ok(())
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<(tempfile::TempPath, PathBuf)> {
    let target = fs::canonicalize(path)?;
    let old = fs::metadata(&target)?;
    let folder = target.parent().filter(|_| old.is_file()).ok_or_else(|| io::Error::other("not a regular file"))?;
    let mut new = NamedTempFile::with_prefix_in(".corefile-", folder)?;
    let file = new.as_file_mut();
    file.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else keeps at least the group, if they are in it.
        let _ = fchown(&file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions())?;
    file.sync_all()?;
    Ok((new.into_temp_path(), target))
}
