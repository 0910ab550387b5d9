//! Compiles kubernetes.toml.

use std::path::Path;

use serde::Deserialize;

use super::library;
use super::spelling::{Code, Names, ascending, table, three_numbers};
use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Versions {
    kubernetes: Vec<Kubernetes>,
    cluster_api: Vec<ClusterApi>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kubernetes {
    minor: u8,
    #[serde(default)]
    patch: u8,
    coredns: String,
    library: Option<u8>,
    note: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClusterApi {
    since: String,
    newest: String,
}

pub fn code(folder: &Path, names: Names) -> Code {
    let Versions { kubernetes, cluster_api } = read_toml(&folder.join("kubernetes.toml"))?;
    ascending("Kubernetes versions", kubernetes.iter().map(|row| (row.minor, row.patch)))?;
    ascending("Cluster API releases", cluster_api.iter().map(|row| three_numbers(&row.since)))?;
    let libraries = library::read(folder)?.library;
    let mut next = kubernetes.iter().skip(1);
    let code = table("KUBERNETES", "KubernetesVersion", &kubernetes, |row| {
        let Kubernetes { minor, patch, coredns, library, note } = row;
        if library.is_some_and(|used| !libraries.iter().any(|row| row.patch == used && row.newest == *coredns)) {
            return Err(format!("library.toml lacks the library of Kubernetes 1.{minor}, or it ends before {coredns}"));
        }
        // A bare minor stands for its newest patches.
        let (bare, first) = (format!("1.{minor}"), format!("1.{minor}.{patch}"));
        let (version, label) = match next.next().filter(|next| next.minor == *minor).map(|next| next.patch - 1) {
            Some(last) if last == *patch => (&first, first.clone()),
            Some(last) => (&first, format!("{first} to {bare}.{last}")),
            None if *patch > 0 => (&bare, format!("{first} and later")),
            None => (&bare, bare.clone()),
        };
        Ok(format!(
            "KubernetesVersion {{ version: {version:?}, label: {label:?}, coredns: {}, note: {note:?}, \
             known: true, minor: {minor}, patch: {patch}, library: {library:?} }}",
            names.release(coredns)?
        ))
    })?;
    let limit = |row: &ClusterApi| {
        let (since, newest) = (three_numbers(&row.since)?, names.release(&row.newest)?);
        Ok(format!("ClusterApiLimit {{ since: {since:?}, newest: {newest} }}"))
    };
    Ok(code + &table("CLUSTER_API", "ClusterApiLimit", &cluster_api, limit)?)
}
