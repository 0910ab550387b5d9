//! Compiles images.toml and digests.toml.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Deserialize;

use super::spelling::{Code, Names, ascending, libraries, table, three_numbers};
use crate::codes::variant;
use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Images {
    nested: String,
    nested_unverified: String,
    flat: String,
    hub: String,
    change: Vec<Change>,
    vendor: Vec<Vendor>,
    node_local: NodeLocal,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    code: String,
    releases: String,
    entering: String,
    leaving: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Vendor {
    name: String,
    platform: String,
    host: String,
    repositories: Vec<String>,
    mark: Option<String>,
    v_prefix: Option<String>,
    builds: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NodeLocal {
    tags: Vec<Tags>,
    plugins: Vec<Plugins>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tags {
    first: String,
    last: String,
    coredns: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plugins {
    since: String,
    names: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Digests {
    digest: Vec<Digest>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Digest {
    release: String,
    pin: Vec<Registry>,
    sha256: String,
    libraries: Option<String>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Registry {
    K8s,
    Hub,
}

pub fn code(folder: &Path, names: Names) -> Code {
    let images: Images = read_toml(&folder.join("images.toml"))?;
    let mut code = digests(&read_toml::<Digests>(&folder.join("digests.toml"))?.digest, &images, names)?;
    for (name, ranges) in [
        ("ON_NESTED_PATH", &images.nested),
        ("UNVERIFIED_ON_NESTED_PATH", &images.nested_unverified),
        ("ON_FLAT_PATH", &images.flat),
        ("ON_HUB", &images.hub),
    ] {
        code += &format!("pub(crate) const {name}: Releases = {};\n", names.releases(ranges)?);
    }
    code += &table("CHANGES", "Change", &images.change, |Change { code, releases, entering, leaving }| {
        let releases = names.releases(releases)?;
        Ok(format!(
            "Change {{ code: Code::{}, releases: {releases}, entering: {entering:?}, leaving: {leaving:?} }}",
            variant(code)
        ))
    })?;
    code += &table("VENDORS", "Vendor", &images.vendor, |vendor| {
        let Vendor { name, platform, host, repositories, mark, v_prefix, builds } = vendor;
        let v_prefix = match v_prefix {
            Some(ranges) => format!("Some({})", names.releases(ranges)?),
            None => "None".into(),
        };
        Ok(format!(
            "Vendor {{ name: {name:?}, platform: {platform:?}, host: {host:?}, repositories: &{repositories:?}, \
             mark: {mark:?}, v_prefix: {v_prefix}, builds: {builds:?} }}"
        ))
    })?;
    Ok(code + &node_local(&images.node_local, names)?)
}

fn digests(digests: &[Digest], images: &Images, names: Names) -> Code {
    let (mut seen, mut pinned) = (BTreeSet::new(), BTreeSet::new());
    table("DIGESTS", "Digest", digests, |Digest { release, pin, sha256, libraries: range }| {
        let byte = |at: usize| u8::from_str_radix(sha256.get(at * 2..at * 2 + 2)?, 16).ok();
        let bytes: Option<Vec<u8>> = (0..32).map(byte).collect();
        let (Some(bytes), 64) = (bytes, sha256.len()) else {
            return Err(format!("a digest of {release} is not 64 hex digits"));
        };
        if !seen.insert(sha256.clone()) {
            return Err(format!("a digest of {release} is listed twice"));
        }
        for &registry in pin {
            let published = names.catalog.set(if registry == Registry::Hub { &images.hub } else { &images.nested })?;
            if published >> names.catalog.index(release)? & 1 == 0 || !pinned.insert((release.clone(), registry)) {
                return Err(format!("{release} is pinned twice on one registry, or on one that lacks it"));
            }
        }
        Ok(format!(
            "Digest {{ release: {}, sha256: {bytes:?}, pin_on_kubernetes: {}, pin_on_hub: {}, libraries: {} }}",
            names.release(release)?,
            pin.contains(&Registry::K8s),
            pin.contains(&Registry::Hub),
            libraries(range.as_deref())?,
        ))
    })
}

fn node_local(NodeLocal { tags, plugins }: &NodeLocal, names: Names) -> Code {
    ascending("node-local-dns tags", tags.iter().map(|row| three_numbers(&row.first)))?;
    ascending("node-local-dns plugins", plugins.iter().map(|row| three_numbers(&row.since)))?;
    let mut code = table("NODE_LOCAL_TAGS", "NodeLocalTags", tags, |Tags { first, last, coredns }| {
        let (first, last, coredns) = (three_numbers(first)?, three_numbers(last)?, names.release(coredns)?);
        Ok(format!("NodeLocalTags {{ first: {first:?}, last: {last:?}, coredns: {coredns} }}"))
    })?;
    // Plugins have only ever been added, so those of any tag are the start of one list.
    let all: Vec<&String> = plugins.iter().flat_map(|row| &row.names).collect();
    code += &table("NODE_LOCAL_PLUGINS", "&str", &all, |name| Ok(format!("{name:?}")))?;
    let mut count = 0;
    code += &table("NODE_LOCAL_COUNTS", "NodeLocalCount", plugins, |row| {
        count += row.names.len();
        Ok(format!("NodeLocalCount {{ since: {:?}, count: {count} }}", three_numbers(&row.since)?))
    })?;
    Ok(code)
}
