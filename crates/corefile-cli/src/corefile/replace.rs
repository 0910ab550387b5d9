//! Replaces a set of files as one act: a reader never sees a part of a file, and a failure leaves all as they were.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::input::{self, Input};

/// A file as it was read, and what it is to hold.
pub struct Change<'a> {
    pub file: &'a Input,
    pub bytes: &'a [u8],
}

/// `read` are all the files that the changes were worked out from. None of them may have changed since.
pub fn replace_all<'a>(changes: &[Change], read: impl IntoIterator<Item = &'a Input>) -> Result<(), String> {
    let failure = |file: &Input, error: io::Error| format!("{} was left as it is: {error}.", input::name(&file.path));
    let mut staged = Vec::new();
    for Change { file, bytes } in changes {
        staged.push(Staged::new(&file.path, bytes).map_err(|error| failure(file, error) + " Nothing was written.")?);
    }
    if let Some(file) = read.into_iter().find(|file| !file.is_as_read()) {
        return Err(format!("{} changed after it was read. Nothing was written.", input::name(&file.path)));
    }
    for (done, (staged, change)) in staged.into_iter().zip(changes).enumerate() {
        staged.commit().map_err(|error| failure(change.file, error) + &undo(&changes[..done]))?;
    }
    Ok(())
}

/// Puts the old bytes back, and says what state the files are in.
fn undo(done: &[Change]) -> String {
    let mut stuck = String::new();
    for Change { file, .. } in done {
        if let Err(error) = Staged::new(&file.path, &file.bytes).and_then(Staged::commit) {
            stuck += &format!(" {} was migrated, and could not be put back: {error}.", input::name(&file.path));
        }
    }
    if stuck.is_empty() { " Nothing was written.".into() } else { stuck + " All other files are as they were." }
}

/// The new bytes of a file, on disk but not yet in its place.
struct Staged {
    new: TempPath,
    target: PathBuf,
    old: Metadata,
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let target = fs::canonicalize(path)?;
        let old = fs::metadata(&target)?;
        let Some(folder) = target.parent().filter(|_| old.is_file()) else {
            return Err(io::Error::other("not a regular file"));
        };
        // It is made beside its target, so that it gets that folder's group, access list and security label.
        let (mut file, new) = NamedTempFile::with_prefix_in(".corefile-", folder)?.into_parts();
        let new = out_of_reach(new)?;
        file.write_all(bytes)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; anyone else keeps at least the group, if they are in it.
            let _ = fchown(&file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&file, None, Some(old.gid())));
        }
        file.sync_all()?;
        Ok(Self { new, target, old })
    }

    /// Until now only its owner could read it.
    fn commit(self) -> io::Result<()> {
        fs::set_permissions(&self.new, self.old.permissions())?;
        Ok(self.new.persist(&self.target)?)
    }
}

/// Moves a temporary file up one folder, where it does no harm if the process is killed: `import conf.d/*` reads
/// hidden files too, but CoreDNS refuses a `*` in any folder that holds another. Where it cannot move, it stays.
fn out_of_reach(file: TempPath) -> io::Result<TempPath> {
    let (Some(above), Some(name)) = (file.ancestors().nth(2), file.file_name()) else { return Ok(file) };
    let moved = above.join(name);
    match file.persist_noclobber(&moved) {
        Ok(()) => TempPath::try_from_path(moved),
        Err(error) => Ok(error.path),
    }
}
