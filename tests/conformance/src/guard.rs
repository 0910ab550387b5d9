//! Refuses a case that would have CoreDNS reach for anything but loopback.
//!
//! The sandbox has no route out in any event. Host names need no rule, since its resolver is on loopback too.

use std::net::Ipv6Addr;
use std::ops::Range;

use anyhow::{Result, bail};
use corefile_syntax::{Word, words};

/// Plugins and options that call a cloud service or a certificate authority during setup.
const REACH_OUT: [&str; 5] = ["route53", "azure", "clouddns", "aws_secretsmanager", "acme"];

/// Plugins that would fall back on an address of their own, and the options that give them one.
const NEED_ENDPOINT: [(&str, &[&str]); 4] =
    [("kubernetes", &["endpoint", "kubeconfig"]), ("etcd", &["endpoint"]), ("nomad", &["address"]), ("trace", &[])];

pub fn admit(corefile: &str) -> Result<()> {
    let corefile = &crate::fixtures::expand(&corefile.replace('\r', ""));
    if let Some(name) = REACH_OUT.iter().find(|name| corefile.contains(*name)) {
        bail!("`{name}` would call a service outside the sandbox");
    }
    if let Some(address) = foreign_addresses(corefile).into_iter().next() {
        bail!("`{}` is not a loopback address", &corefile[address]);
    }
    let words = words(corefile, 0);
    for (index, word) in words.iter().enumerate() {
        let opens_line = index == 0 || !word.continues(&words[index - 1]) || words[index - 1].is("{");
        let Some((name, options)) = NEED_ENDPOINT.iter().find(|(name, _)| opens_line && word.is(name)) else {
            continue;
        };
        let gives_endpoint = |word: &Word| match options {
            [] => word.value.contains("127.") || word.value.contains("::1"),
            _ => options.iter().any(|option| word.is(option)),
        };
        if !directive(&words[index..]).iter().any(gives_endpoint) {
            bail!("`{name}` needs an explicit loopback endpoint");
        }
    }
    Ok(())
}

/// The words of the directive that `words` starts with.
pub fn directive<'a, 'b>(words: &'a [Word<'b>]) -> &'a [Word<'b>] {
    let mut depth = 0;
    for (index, pair) in words.windows(2).enumerate() {
        depth += i32::from(pair[0].is("{")) - i32::from(pair[0].is("}"));
        if depth <= 0 && !pair[1].continues(&pair[0]) {
            return &words[..=index];
        }
    }
    words
}

/// Where `text` has an IP address that is not on loopback, in order.
pub fn foreign_addresses(text: &str) -> Vec<Range<usize>> {
    let span = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    // Laxer than Rust's parser, because older Go takes leading zeros.
    let v4 = text.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(|run| {
        let quad = run.trim_matches('.');
        let is_reverse_name = text[span(quad).end..].starts_with(".in-addr.arpa");
        (quad.split('.').count() == 4 && !quad.starts_with("127.") && !is_reverse_name).then(|| span(quad))
    });
    let v6 = text.split(|c: char| !c.is_ascii_hexdigit() && c != ':').filter_map(|run| {
        let address = run.parse::<Ipv6Addr>().ok()?;
        (!address.is_loopback()).then(|| span(run))
    });
    let mut found: Vec<_> = v4.chain(v6).collect();
    found.sort_by_key(|span| span.start);
    found
}
