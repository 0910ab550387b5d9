//! Asks the old file on the old release and the migrated file on the new one the same questions.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::{TcpStream, UdpSocket};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use corefile_migrate::{Options, Release, Verdict, migrate};
use hickory_proto::op::{Message, Query};
use hickory_proto::rr::{Name, RData, Record, RecordType};
use serde::Deserialize;

use crate::case::Case;
use crate::outcome::Kind;
use crate::paths;
use crate::sandbox::{self, Sandbox};
use crate::server::{Binaries, Server};

/// A line for each comparison: how it went, then its [`Comparison::description`].
pub const RESULTS: &str = "results/answers.txt";
const SAME: &str = "same";

const SERVER: &str = "127.0.0.1:1053";
const TIMEOUT: Duration = Duration::from_secs(20);
const ZONE_FILES: [&str; 2] = ["db.example.org", "zones/db.example.org"];

/// answers.toml
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparisons {
    /// A Corefile for the servers that the cases forward to.
    upstreams: String,
    pub case: Vec<Comparison>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    pub name: String,
    pub from: String,
    pub to: String,
    corefile: String,
    /// Each a name and a type, with something that the reply must hold, so that two failures do not pass as equal.
    ask: Vec<(String, String)>,
    /// Edit the zone files once the server is up, and wait this many seconds before asking.
    edit_zone_and_wait: Option<u64>,
}

impl Comparisons {
    pub fn load() -> Result<Self> {
        Ok(toml::from_str(&fs::read_to_string(paths::path("answers.toml"))?)?)
    }

    /// The lines of the results, if every comparison is recorded as it stands and kept its answers.
    pub fn expected_results(&self) -> Result<BTreeSet<String>> {
        self.case.iter().map(|case| case.result(&[])).collect()
    }

    /// The questions on which the two sides differ.
    pub fn differences(&self, binaries: &Binaries, case: &Comparison) -> Result<Vec<String>> {
        let (from, to) = case.releases()?;
        let replies = |release, corefile: &str| {
            sandbox::isolated(&binaries.folder, |sandbox| {
                let _servers = (start(sandbox, from.max(to), &self.upstreams)?, start(sandbox, release, corefile)?);
                case.replies()
            })
        };
        let (before, after) = (replies(from, &case.corefile)?, replies(to, &case.migrated()?)?);
        let mut differences = Vec::new();
        for (((question, expected), before), after) in case.ask.iter().zip(before).zip(after) {
            ensure!(before.contains(expected), "the old file's reply to {question} lacks `{expected}`: {before}");
            if before != after {
                differences.push(format!("{question}: {before}, but then {after}"));
            }
        }
        Ok(differences)
    }
}

impl Comparison {
    pub fn releases(&self) -> Result<(Release, Release)> {
        Release::named(&self.from).zip(Release::named(&self.to)).context("`from` and `to` must be releases")
    }

    pub fn migrated(&self) -> Result<String> {
        let report =
            migrate(&self.corefile, &Options::new(&self.from, &self.to)).map_err(|error| anyhow!("{error}"))?;
        ensure!(report.verdict == Verdict::Starts, "the migration of {} does not start", self.name);
        report.output.filter(|output| *output != self.corefile).with_context(|| format!("{} has no edit", self.name))
    }

    /// Its line in the results.
    pub fn result(&self, differences: &[String]) -> Result<String> {
        let verdict = if differences.is_empty() { SAME.into() } else { format!("{differences:?}") };
        Ok(format!("{verdict}\t{}", self.description()?))
    }

    /// What was compared, between tabs. A change to any of it makes the recording stale.
    fn description(&self) -> Result<String> {
        let Self { name, from, to, corefile, ask, edit_zone_and_wait } = self;
        let input = Case::without_layout(corefile);
        let output = Case::without_layout(&self.migrated()?);
        let questions = serde_json::to_string(&(ask, edit_zone_and_wait))?;
        Ok(format!("{name}\t{from}\t{to}\t{output}\t{input}\t{questions}"))
    }

    fn replies(&self) -> Result<Vec<String>> {
        if let Some(seconds) = self.edit_zone_and_wait {
            for file in ZONE_FILES {
                fs::write(file, fs::read_to_string(file)?.replace("admin 1 ", "admin 2 "))?;
            }
            thread::sleep(Duration::from_secs(seconds));
        }
        self.ask.iter().map(|(question, _)| ask(question).with_context(|| question.clone())).collect()
    }
}

fn start(sandbox: &Sandbox, release: Release, corefile: &str) -> Result<Server> {
    let mut server = Server::spawn(sandbox, release, corefile)?;
    let outcome = server.outcome()?;
    ensure!(outcome.kind == Kind::Started, "{release}: {outcome}");
    Ok(server)
}

/// The response code and the records of the reply. `NAME TYPE flags` adds the flags.
fn ask(question: &str) -> Result<String> {
    let words: Vec<_> = question.split(' ').collect();
    let [name, kind, rest @ ..] = &words[..] else { anyhow::bail!("a question is a name and a type") };
    let kind: RecordType = kind.parse()?;
    let mut query = Message::query();
    query.metadata.recursion_desired = true;
    query.add_query(Query::query(Name::from_ascii(name)?, kind));
    let messages = if kind == RecordType::AXFR { transfer(&query)? } else { vec![exchange(&query)?] };

    let records = messages.iter().flat_map(|message| message.answers.iter().chain(&message.additionals));
    let mut records: Vec<_> = records.map(describe).collect();
    records.sort();
    let Some(first) = messages.first() else { return Ok("no reply".into()) };
    let flags = if rest == ["flags"] { format!(" flags {}", first.metadata.flags()) } else { String::new() };
    Ok(format!("{:?}{flags} [{}]", first.metadata.response_code, records.join(", ")))
}

fn describe(record: &Record) -> String {
    match record.data {
        // `whoami` names the protocol in this record, but its data is the client's random port.
        RData::SRV(_) => format!("{} SRV", record.name),
        _ => record.to_string(),
    }
}

fn exchange(query: &Message) -> Result<Message> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_read_timeout(Some(TIMEOUT))?;
    socket.send_to(&query.to_vec()?, SERVER)?;
    let mut reply = [0; 512];
    let length = socket.recv(&mut reply)?;
    Ok(Message::from_vec(&reply[..length])?)
}

/// A transfer ends with its second SOA record, and a refusal has no records.
fn transfer(query: &Message) -> Result<Vec<Message>> {
    let mut stream = TcpStream::connect(SERVER)?;
    stream.set_read_timeout(Some(TIMEOUT))?;
    let query = query.to_vec()?;
    stream.write_all(&[&u16::try_from(query.len())?.to_be_bytes(), &query[..]].concat())?;
    let (mut messages, mut soas) = (Vec::new(), 0);
    while messages.is_empty() || soas == 1 {
        let mut length = [0; 2];
        stream.read_exact(&mut length)?;
        let mut bytes = vec![0; u16::from_be_bytes(length).into()];
        stream.read_exact(&mut bytes)?;
        let message = Message::from_vec(&bytes)?;
        soas += message.answers.iter().filter(|record| record.record_type() == RecordType::SOA).count();
        messages.push(message);
    }
    Ok(messages)
}
