//! What the answering lines put into their replies, so that a reply tells where it came from.

use std::net::Ipv4Addr;

/// Stands in a generated directive for the number of its first line.
pub const LINE: &str = "%LINE%";
/// Takes a plugin's place in the [`server_name`] of a stub upstream.
pub const STUB: &str = "stub";

/// The address of a `hosts` entry ends in the directive's line.
pub const HOSTS_NETWORK: &str = "127.1.0.";

/// A name for SOA and NS records, which no generated `rewrite` touches.
pub fn server_name(plugin: &str, line: &str) -> String {
    format!("{line}.{plugin}.invalid.")
}

/// The plugin and the line in a [`server_name`].
pub fn read_server_name(name: &str) -> Option<(&str, usize)> {
    let (line, plugin) = name.strip_suffix(".invalid.")?.split_once('.')?;
    Some((plugin, line.parse().ok()?))
}

/// The line in the address of a `hosts` entry.
pub fn read_hosts_address(address: Ipv4Addr) -> Option<usize> {
    address.to_string().strip_prefix(HOSTS_NETWORK)?.parse().ok()
}

/// The name of the zone file that `file` reads on this line.
pub fn zone_file(line: &str) -> String {
    format!("db.{line}")
}

/// Each line of a generated Corefile that starts with one of `plugins`: its number and its words.
pub fn directives<'a>(corefile: &'a str, plugins: &[&str]) -> Vec<(usize, Vec<&'a str>)> {
    let lines = (1..).zip(corefile.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()));
    lines.filter(|(_, words)| words.first().is_some_and(|word| plugins.contains(word))).collect()
}
