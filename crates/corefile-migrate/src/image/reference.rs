//! Cuts an image reference into registry, repository, tag and digest, or says why it is malformed.

use semver::Version;

use super::registry::DOCKER_HUB;

/// Longer text is no reference: a name has at most 255 characters, a tag 128 and a digest 135.
const MAX_LENGTH: usize = 1024;

/// Every part holds only the characters that the OCI grammar allows it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reference<'a> {
    /// What stood before `://`.
    pub scheme: Option<&'a str>,
    /// Registry and repository, as written. Empty, like them, for a digest alone.
    pub name: &'a str,
    pub registry: &'a str,
    pub repository: &'a str,
    pub tag: Option<&'a str>,
    /// With its algorithm.
    pub digest: Option<&'a str>,
}

impl<'a> Reference<'a> {
    /// Also takes a pod's `imageID`, and a line of YAML, JSON or a Dockerfile.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let text = unwrapped(text);
        if text.is_empty() {
            return Err("it is empty".into());
        } else if text.len() > MAX_LENGTH {
            return Err("it is too long".into());
        } else if ["{{", "$", "{%"].iter().any(|opener| text.contains(opener)) {
            return Err("it holds a template expression or a variable that was not rendered".into());
        } else if text.contains(char::is_whitespace) {
            return Err("it holds white space".into());
        }
        let split = text.split_once("://").filter(|(scheme, _)| only(scheme, |c| c.is_ascii_lowercase() || c == '-'));
        let (scheme, text) = split.map_or((None, text), |(scheme, rest)| (Some(scheme), rest));
        if text.trim_start_matches('@').starts_with("sha256:") {
            return Ok(Self { scheme, digest: Some(digest(text.trim_start_matches('@'))?), ..Self::default() });
        }
        let (text, digest) = match text.split_once('@') {
            Some((text, after)) => (text, Some(digest(after)?)),
            None if text.contains(":sha256:") => return Err("a digest follows `@`, not a colon".into()),
            None => (text, None),
        };
        let (name, tag) = match text.rsplit_once(':') {
            Some((name, after)) if !after.contains('/') => (name, Some(tag(after)?)),
            _ => (text, None),
        };
        let (registry, repository) = match name.split_once('/') {
            Some(("index.docker.io" | "registry-1.docker.io", path)) => (DOCKER_HUB, path),
            Some((first, path)) if first.contains(['.', ':']) || first == "localhost" => (registry(first)?, path),
            _ => (DOCKER_HUB, name),
        };
        if name.len() > 255 {
            return Err("the name is longer than 255 characters".into());
        }
        repository.split('/').try_for_each(path_component)?;
        Ok(Self { scheme, name, registry, repository, tag, digest })
    }

    /// Whether the repository's last components are `end`.
    pub fn path_ends_with(&self, end: &str) -> bool {
        self.repository.strip_suffix(end).is_some_and(|before| before.is_empty() || before.ends_with('/'))
    }

    pub fn last_component(&self) -> &'a str {
        self.repository.rsplit('/').next().unwrap_or_default()
    }

    /// As an `image` field takes it.
    pub fn pullable(&self) -> String {
        let tag = self.tag.map_or_else(String::new, |tag| format!(":{tag}"));
        let digest = self.digest.map_or_else(String::new, |digest| format!("@{digest}"));
        format!("{}{tag}{digest}", self.name)
    }

    pub fn names_its_registry(&self) -> bool {
        self.name.len() > self.repository.len()
    }
}

/// Whether `text`, given as a release, is an image reference rather than a version.
pub(crate) fn is_reference(text: &str) -> bool {
    text.contains(['/', ':', '@'])
}

/// The three numbers that open a tag. What follows is a vendor's build, never a pre-release.
pub(crate) fn version_in_tag(tag: &str) -> Option<Version> {
    let tag = tag.trim_start_matches(['v', 'V']);
    Version::parse(tag.split(['-', '+', '_']).next()?).ok()
}

/// The reference in a line of YAML, JSON or a Dockerfile.
fn unwrapped(line: &str) -> &str {
    let line = line.trim();
    let line = line.split_once(" #").map_or(line, |(before, _)| before);
    let mut line = line.strip_prefix("- ").unwrap_or(line).trim_start();
    if let Some((key, value)) = line.split_once([' ', '\t'])
        && ["image", "imageID", "Image", "FROM"].contains(&key.trim_matches(['"', ':']))
    {
        line = value.trim().trim_end_matches(',');
    }
    let unquoted = ['"', '\'', '`'].iter().find_map(|&quote| line.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.unwrap_or(line).trim()
}

fn only(text: &str, allowed: fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(allowed)
}

fn check_characters(part: &str, text: &str, allowed: fn(char) -> bool) -> Result<(), String> {
    match text.chars().find(|&c| !allowed(c)) {
        None => Ok(()),
        Some(c) if c.is_ascii_graphic() && c != '`' => Err(format!("the {part} may not hold `{c}`")),
        Some(c) => Err(format!("the {part} may not hold the character U+{:04X}", u32::from(c))),
    }
}

fn digest(text: &str) -> Result<&str, String> {
    let (hex, length) = match text.split_once(':') {
        Some(("sha256", hex)) => (hex, 64),
        Some(("sha512", hex)) => (hex, 128),
        _ => return Err("the digest after `@` must open with `sha256:`".into()),
    };
    check_characters("digest, which is lower-case hex,", hex, |c| matches!(c, '0'..='9' | 'a'..='f'))?;
    if hex.len() != length {
        let size = if hex.len() < length { "cut short" } else { "too long" };
        return Err(format!("the digest is {size}: it has {} hex digits, not {length}", hex.len()));
    }
    Ok(text)
}

fn tag(text: &str) -> Result<&str, String> {
    check_characters("tag", text, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-'))?;
    match text.len() {
        0 => Err("the tag after the colon is empty".into()),
        129.. => Err("the tag is longer than 128 characters".into()),
        _ if text.starts_with(['.', '-']) => Err("the tag may not start with a dot or a dash".into()),
        _ => Ok(text),
    }
}

fn registry(text: &str) -> Result<&str, String> {
    let mut host = text;
    if !text.ends_with(']')
        && let Some((before, port)) = text.rsplit_once(':')
    {
        if !only(port, |c| c.is_ascii_digit()) || port.parse::<u16>().is_err() {
            return Err("the registry's port is not a number up to 65535".into());
        }
        host = before;
    }
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return check_characters("registry's address", address, |c| c.is_ascii_hexdigit() || c == ':').map(|()| text);
    }
    check_characters("registry", host, |c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'))?;
    if host.split('.').any(|label| label.is_empty() || label.starts_with('-') || label.ends_with('-')) {
        return Err("the registry is not a host name".into());
    }
    Ok(text)
}

fn path_component(text: &str) -> Result<(), String> {
    if text.is_empty() {
        return Err("the repository is missing, or has an empty part between slashes".into());
    } else if text.contains(|c: char| c.is_ascii_uppercase()) {
        return Err("the repository must be in lower case".into());
    }
    check_characters("repository", text, |c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-'))?;
    let mut separators = text.split(|c: char| c.is_ascii_alphanumeric());
    let at_ends = [separators.next(), separators.next_back()].iter().flatten().any(|run| !run.is_empty());
    if at_ends || separators.any(|run| !matches!(run, "." | "_" | "__") && run.contains(['.', '_'])) {
        return Err("the repository has a dot, dash or underscore out of place".into());
    }
    Ok(())
}
