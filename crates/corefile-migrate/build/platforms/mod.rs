//! Compiles the facts about images, Kubernetes and the distributions.
//!
//! Each part becomes a macro, which the module that declares its types expands.

mod distributions;
mod images;
mod kubernetes;
mod library;
mod runbook;
mod spelling;

use std::path::Path;

use spelling::{Code, Names};

use crate::releases::Releases;

pub fn code(catalog: &Path, releases: &Releases) -> Code {
    let (folder, names) = (catalog.join("platforms"), Names { catalog: releases });
    let parts = [
        ("image_tables", images::code(&folder, names)),
        ("kubernetes_tables", kubernetes::code(&folder, names)),
        ("library_tables", library::code(&folder, names)),
        ("step_tables", runbook::code(&folder)),
        ("distribution_tables", distributions::code(&folder, names)),
    ];
    let define = |(name, code): (&str, Code)| {
        let code = code.map_err(|error| format!("catalog/platforms, {name}: {error}"))?;
        Ok(format!("macro_rules! {name} {{ () => {{\n{code}}} }}\npub(crate) use {name};\n"))
    };
    parts.into_iter().map(define).collect()
}
