//! Sets a checkout of CoreDNS against the catalog: its plugins, their order, and the entries of its release notes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use corefile_migrate::{Release, describe};
use regex_lite::Regex;
use serde::Deserialize;
use toml::Table;

use crate::paths;

const CATALOG: &str = "../../crates/corefile-migrate/catalog";
/// The ledger begins with the notes of this release.
const FIRST_IN_LEDGER: [u32; 3] = [1, 8, 0];

#[derive(Deserialize)]
struct Orders {
    order: Vec<Order>,
}

#[derive(Deserialize)]
struct Order {
    releases: String,
    plugins: String,
}

#[derive(Deserialize)]
struct Changes {
    ledger: Table,
}

/// A line for each thing that the catalog has not met.
pub fn unmet(checkout: &Path) -> Result<Vec<String>> {
    let version = read(&checkout.join("coremain/version.go"))?;
    let version = captures(r#"CoreVersion\s*=\s*"(.+)""#, &version)?.next().context("version.go has no CoreVersion")?;
    let directives = read(&checkout.join("core/dnsserver/zdirectives.go"))?;
    let plugins: Vec<&str> = captures(r#"(?m)^\s*"(\w+)",$"#, &directives)?.collect();

    let mut unmet = Vec::from_iter(Release::named(version).is_none().then(|| format!("release {version}")));
    let release = Release::named(version).unwrap_or(Release::LATEST);
    let is_known = |plugin: &&str| describe(plugin, None).is_some_and(|releases| releases.contains(release));
    let (known, unknown): (Vec<&str>, Vec<&str>) = plugins.into_iter().partition(is_known);
    unmet.extend(unknown.iter().map(|plugin| format!("plugin {plugin}")));
    unmet.extend(misplaced(&known, release)?);
    unmet.extend(entries_without_disposition(&checkout.join("notes"))?);
    Ok(unmet)
}

fn misplaced(plugins: &[&str], release: Release) -> Result<Vec<String>> {
    let Orders { order: orders } = toml::from_str(&read(&paths::path(CATALOG).join("routes/order.toml"))?)?;
    let has_begun = |order: &&Order| order.releases.split("..").next().and_then(Release::named) <= Some(release);
    let order = orders.iter().rfind(has_begun).context("order.toml has no order for the release")?;
    let place = |plugin: &str| order.plugins.split_whitespace().position(|listed| listed == plugin);
    let swapped = plugins.windows(2).filter(|pair| place(pair[0]) >= place(pair[1]));
    Ok(swapped.map(|pair| format!("order: {} before {}", pair[0], pair[1])).collect())
}

fn entries_without_disposition(notes: &Path) -> Result<Vec<String>> {
    let mut unmet = Vec::new();
    for (name, path) in paths::files(notes, "md")? {
        let version = name.trim_start_matches("coredns-");
        let numbers: Vec<u32> = version.split('.').filter_map(|number| number.parse().ok()).collect();
        // The first releases were numbered like `009`.
        if numbers.len() < FIRST_IN_LEDGER.len() || numbers[..] < FIRST_IN_LEDGER[..] {
            continue;
        }
        let changes = paths::path(CATALOG).join(format!("changes/{version}.toml"));
        let ledger = if changes.exists() { toml::from_str::<Changes>(&read(&changes)?)?.ledger } else { Table::new() };
        let text = read(&path)?;
        let entries: BTreeSet<&str> = captures(r"(?:/pull/|/issues/|#)(\d+)\b", &text)?.collect();
        let lacking = entries.into_iter().filter(|&entry| !ledger.contains_key(entry));
        unmet.extend(lacking.map(|entry| format!("notes of {version}: entry {entry}")));
    }
    Ok(unmet)
}

fn captures<'t>(pattern: &str, text: &'t str) -> Result<impl Iterator<Item = &'t str> + use<'t>> {
    let found: Vec<&str> = Regex::new(pattern)?.captures_iter(text).map(|found| found.extract::<1>().1[0]).collect();
    Ok(found.into_iter())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
