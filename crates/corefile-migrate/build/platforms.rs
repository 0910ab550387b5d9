//! Compiles the facts about images, Kubernetes and the distributions.

use std::path::Path;

use crate::releases::Releases;

pub fn code(_catalog: &Path, _releases: &Releases) -> Result<String, String> {
    Ok(String::new())
}
