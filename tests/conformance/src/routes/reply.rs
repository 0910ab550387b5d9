//! Tells from a reply, and from what the stubs were asked meanwhile, who answered.

use anyhow::{Context, Result, bail, ensure};
use hickory_proto::op::{Message, ResponseCode};
use hickory_proto::rr::{RData, Record};

use super::marks;
use super::recording::Answer;
use super::stubs::Request;

/// Only `local` gives its records a week to live.
const LOCAL_TTL: u32 = 604_800;

/// A reply that has no mark and is no bare error code is an error, so that nothing is recorded on a guess.
pub fn read(corefile: &str, reply: Option<&Message>, mut requests: Vec<Request>) -> Result<Answer> {
    let mut answer = Answer { dropped: reply.is_none(), ..Answer::default() };
    if let Some(reply) = reply {
        answer.rcode = Some(rcode_name(reply.metadata.response_code)?.into());
        match source(reply) {
            Some(Source::Stub) => {
                let request = requests.pop().context("a stub's reply came, but none was asked")?;
                (answer.plugin, answer.line) = forwarder(corefile, request.stub);
                (answer.upstream, answer.seen) = (Some(request.stub.into()), Some(request.name));
            }
            Some(Source::Plugin { name, line }) => {
                if let Some(line) = line {
                    let is_there = marks::directives(corefile, &[&name]).iter().any(|(found, _)| *found == line);
                    ensure!(is_there, "the reply has the mark of `{name}` on line {line}, which has none");
                }
                (answer.plugin, answer.line) = (Some(name), line);
            }
            None => {
                let has_records = !reply.answers.is_empty() || !reply.authorities.is_empty();
                ensure!(!has_records, "nothing tells who sent this reply:\n{reply}");
            }
        }
    }
    answer.passed_over = requests.iter().map(|request| request.stub.into()).collect();
    Ok(answer)
}

enum Source {
    Stub,
    Plugin { name: String, line: Option<usize> },
}

impl Source {
    fn plugin(name: &str, line: Option<usize>) -> Self {
        Self::Plugin { name: name.into(), line }
    }
}

fn source(reply: &Message) -> Option<Source> {
    // The authority section goes first: a stub and a template leave their marks there.
    let mut records = reply.authorities.iter().chain(&reply.answers).chain(&reply.additionals);
    if let Some(source) = records.find_map(source_of_record) {
        return Some(source);
    }
    if reply.metadata.response_code != ResponseCode::NoError || !reply.authorities.is_empty() {
        return None;
    }
    // Two plugins succeed without a mark: `hosts`, which is authoritative, and the `filter` of `acl`, which is not.
    match (reply.metadata.authoritative, reply.answers.is_empty()) {
        (true, _) => Some(Source::plugin("hosts", None)),
        (false, true) => Some(Source::plugin("acl", None)),
        (false, false) => None,
    }
}

fn source_of_record(record: &Record) -> Option<Source> {
    match &record.data {
        _ if record.ttl == LOCAL_TTL => Some(Source::plugin("local", None)),
        RData::SOA(soa) if soa.mname.to_ascii().starts_with("ns.dns.") => {
            Some(Source::plugin("kubernetes", usize::try_from(soa.minimum).ok()))
        }
        RData::SOA(soa) => source_of_server_name(&soa.mname.to_ascii()),
        RData::NS(name) => source_of_server_name(&name.to_ascii()),
        RData::A(address) => marks::read_hosts_address(address.0).map(|line| Source::plugin("hosts", Some(line))),
        RData::HINFO(_) => Some(Source::plugin("any", None)),
        RData::SRV(_) => Some(Source::plugin("whoami", None)),
        _ => None,
    }
}

fn source_of_server_name(name: &str) -> Option<Source> {
    match marks::read_server_name(name)? {
        (marks::STUB, _) => Some(Source::Stub),
        (plugin, line) => Some(Source::plugin(plugin, Some(line))),
    }
}

/// The plugin and the line that asked a stub, each only if no other in the file could have.
fn forwarder(corefile: &str, stub: &str) -> (Option<String>, Option<usize>) {
    let mut candidates = marks::directives(corefile, &["forward", "proxy"]);
    candidates.retain(|(_, words)| words.contains(&stub));
    match &candidates[..] {
        [(line, words)] => (Some(words[0].into()), Some(*line)),
        [(_, words), others @ ..] if others.iter().all(|(_, other)| other[0] == words[0]) => {
            (Some(words[0].into()), None)
        }
        _ => (None, None),
    }
}

fn rcode_name(rcode: ResponseCode) -> Result<&'static str> {
    Ok(match rcode {
        ResponseCode::NoError => "NOERROR",
        ResponseCode::NXDomain => "NXDOMAIN",
        ResponseCode::Refused => "REFUSED",
        ResponseCode::ServFail => "SERVFAIL",
        other => bail!("no generated file should reply with {other}"),
    })
}
