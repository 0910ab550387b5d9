//! A DNS query as a caller gives it to `route`, and as a finding names it.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};

use serde::Serialize;

use crate::catalog::{is_domain_name, record_type};
use crate::error::Error;

/// An error quotes no more of a wrong argument than this, in characters.
const MAX_QUOTED: usize = 64;

/// A query of class IN.
///
/// ```
/// let query = corefile_migrate::Query::new("WWW.example.org")?.with_type("aaaa")?.with_client("192.0.2.7")?;
/// assert_eq!((query.name(), query.record_type()), ("www.example.org.", "AAAA"));
/// # Ok::<(), corefile_migrate::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Query {
    /// In lower case, with its final dot.
    pub(crate) name: String,
    #[serde(rename = "type")]
    pub(crate) record_type: &'static str,
    /// Null means 53, or the file's only port.
    pub(crate) port: Option<u16>,
    /// The address that it comes from. Null means any.
    pub(crate) client: Option<IpAddr>,
    /// The address that it is sent to. Null means any.
    pub(crate) server: Option<IpAddr>,
}

impl Query {
    /// A query of type A for `name`, from any client.
    pub fn new(name: &str) -> Result<Self, Error> {
        let name = read_name(name.trim()).map_err(|why| Error::new(why).in_argument("name"))?;
        Ok(Self { name, record_type: "A", port: None, client: None, server: None })
    }

    pub fn with_type(self, name: &str) -> Result<Self, Error> {
        let why = || {
            format!(
                "type: {} is not the name of a record type. Give one such as A, AAAA, PTR, SRV or TXT.",
                quoted(name)
            )
        };
        Ok(Self { record_type: record_type(name.trim()).ok_or_else(|| Error::new(why()))?, ..self })
    }

    pub fn with_port(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }

    /// The address that the query comes from, for `view` and `acl`.
    pub fn with_client(self, address: &str) -> Result<Self, Error> {
        Ok(Self { client: Some(read_address(address).map_err(|error| error.in_argument("client"))?), ..self })
    }

    /// The address that the query is sent to, for blocks with `bind`.
    pub fn with_server(self, address: &str) -> Result<Self, Error> {
        Ok(Self { server: Some(read_address(address).map_err(|error| error.in_argument("server"))?), ..self })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn record_type(&self) -> &'static str {
        self.record_type
    }
}

/// Its name, with the type unless that is A, and the client if it has one.
impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.name == "." { "." } else { self.name.trim_end_matches('.') })?;
        if self.record_type != "A" {
            write!(f, " {}", self.record_type)?;
        }
        self.client.map_or(Ok(()), |client| write!(f, " from {client}"))
    }
}

fn read_name(name: &str) -> Result<String, String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.*/".contains(c);
    let fault = if name.is_empty() {
        return Err("It is empty. Give a name such as `www.example.org`.".into());
    } else if let Ok(address) = name.parse() {
        format!("is an address. To look it up, ask for `{}` with the type PTR.", reverse_name(address))
    } else if name.contains("://") {
        "is a URL. Give only its host name.".into()
    } else if !name.is_ascii() {
        "has a character outside ASCII. Give an international name in its `xn--` form.".into()
    } else if let Some(stray) = name.chars().find(|&c| !is_allowed(c)) {
        format!("has `{}`, which does not belong in a name.", stray.escape_default())
    } else if !is_domain_name(name) || name.trim_end_matches('.').len() > 253 {
        "is not a valid name: it may have 253 characters, in labels of 1 to 63.".into()
    } else {
        return Ok([name.strip_suffix('.').unwrap_or(name), "."].concat().to_ascii_lowercase());
    };
    Err(format!("{} {fault}", quoted(name)))
}

fn read_address(text: &str) -> Result<IpAddr, Error> {
    let why = || format!("{} is no IP address. Give one such as 192.0.2.7, without a mask or a port.", quoted(text));
    text.trim().parse::<IpAddr>().map(|address| address.to_canonical()).map_err(|_| Error::new(why()))
}

/// Without a final dot.
pub fn reverse_name(address: IpAddr) -> String {
    match address {
        IpAddr::V4(address) => format!("{}.in-addr.arpa", Ipv4Addr::from_bits(address.to_bits().swap_bytes())),
        IpAddr::V6(address) => {
            let digits = format!("{:032x}", address.to_bits());
            digits.chars().rev().flat_map(|digit| [digit, '.']).chain("ip6.arpa".chars()).collect()
        }
    }
}

fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MAX_QUOTED).collect();
    format!("`{start}{}`", if start.len() < text.len() { "…" } else { "" })
}
