//! Reads a file, or standard input, as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use corefile_migrate::{Encoding, MAX_INPUT_BYTES, decode};

/// UTF-16 takes two bytes for each of ASCII's, and two for its byte order mark.
const MAX_FILE_BYTES: u64 = 2 * MAX_INPUT_BYTES as u64 + 2;

pub struct Input {
    pub path: PathBuf,
    /// The same for every way to name the file.
    pub real_path: PathBuf,
    pub text: String,
    pub encoding: Encoding,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = read_limited(path).map_err(|error| format!("It cannot be read: {error}."))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(format!("The input is larger than the limit of {} MiB.", MAX_INPUT_BYTES >> 20));
        }
        let (text, encoding) = decode(bytes.clone()).map_err(|error| error.to_string())?;
        Ok(Self { path: path.into(), real_path: real_path(path), text, encoding, bytes })
    }

    /// Whether the file still holds what was read from it.
    pub fn is_as_read(&self) -> bool {
        self.path.is_file() && read_limited(&self.path).is_ok_and(|bytes| bytes == self.bytes)
    }

    /// Compares bytes, since a repair may change the encoding alone.
    pub fn is_changed_by(&self, output: &str) -> bool {
        self.encoding.encode(output) != self.bytes
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The same for every way to name a file. Standard input, other pipes and missing files keep the path that they have.
pub fn real_path(path: &Path) -> PathBuf {
    if is_stdin(path) {
        return path.into();
    }
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy().into() }
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if is_stdin(path) {
        io::stdin().lock().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.reserve(file.metadata()?.len().min(MAX_FILE_BYTES) as usize + 1);
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
