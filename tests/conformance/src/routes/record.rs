//! Starts a release on a random Corefile, and asks it the file's queries.

use std::fs;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use corefile_migrate::Release;
use hickory_proto::op::{self, Message};
use hickory_proto::rr::Name;

use super::generate::{self, Sample};
use super::recording::{self, Answer, Exchange, Query, Run};
use super::stubs::{Data, Stubs};
use super::{marks, reply};
use crate::outcome::Kind;
use crate::record::in_parallel;
use crate::sandbox::{self, Sandbox};
use crate::server::{Binaries, Server};

/// How many files to draw for one that starts.
const DRAWS: usize = 20;
/// How long to wait before a query counts as dropped.
const TIMEOUT: Duration = Duration::from_secs(3);
/// How often to repeat a query for two equal answers in a row.
const REPEATS: usize = 4;

/// Records the first `count` files of `seed` on `release`, less those already recorded. Returns how many are new.
pub fn record(binaries: &Binaries, release: Release, seed: u64, count: usize) -> Result<usize> {
    let recorded = recording::load(recording::RANDOM)?;
    let mut ids: Vec<_> = (1..=count).map(|number| format!("{seed}/{release}/{number:03}")).collect();
    ids.retain(|id| recorded.iter().all(|run| run.id != *id));
    let mut runs = in_parallel(&ids, |id| run(binaries, release, seed, id))?;
    runs.sort_by(|one, other| one.id.cmp(&other.id));
    recording::append(recording::RANDOM, &runs)?;
    Ok(runs.len())
}

fn run(binaries: &Binaries, release: Release, seed: u64, id: &str) -> Result<Run> {
    for sample in generate::samples(id, release).take(DRAWS) {
        let context = || format!("{id}:\n{}", sample.corefile);
        let ask_with = |data| sandbox::isolated(&binaries.folder, |sandbox| answers(sandbox, release, &sample, data));
        let Some(varied) = ask_with(Data::Varied).with_context(context)? else { continue };
        let Some(neutral) = ask_with(Data::Neutral).with_context(context)? else { continue };
        let exchanges = sample.queries.into_iter().zip(varied).zip(neutral);
        let queries = exchanges
            .map(|((query, answer), neutral)| Exchange { query, unseen: !answer.has_same_source(&neutral), answer })
            .collect();
        let corefile = sample.corefile;
        return Ok(Run { id: id.into(), seed: Some(seed), release: release.to_string(), corefile, queries });
    }
    bail!("{id}: none of {DRAWS} files started")
}

/// `None` if the file does not start.
fn answers(sandbox: &Sandbox, release: Release, sample: &Sample, data: Data) -> Result<Option<Vec<Answer>>> {
    write_files(sandbox, &sample.corefile, data)?;
    let stubs = Stubs::start(sandbox, data)?;
    let mut server = Server::spawn(sandbox, release, &sample.corefile)?;
    let outcome = server.outcome()?;
    if outcome.kind != Kind::Started {
        eprintln!("{release}: left out a file: {outcome}");
        return Ok(None);
    }
    let answer = |query: &Query| steady_answer(&sample.corefile, query, &stubs).with_context(|| query.to_string());
    sample.queries.iter().map(answer).collect::<Result<_>>().map(Some)
}

fn write_files(_: &Sandbox, corefile: &str, data: Data) -> Result<()> {
    for (line, _) in marks::directives(corefile, &["file"]) {
        let server = marks::server_name("file", &line.to_string());
        let mut zone = format!("@ 60 IN SOA {server} admin.invalid. 1 7200 3600 86400 60\n@ 60 IN NS {server}\n");
        if data == Data::Varied {
            zone += &format!("www 60 IN A 127.3.0.{line}\napi 60 IN TXT line-{line}\n");
        }
        fs::write(marks::zone_file(&line.to_string()), zone)?;
    }
    if data == Data::Neutral {
        // The sandbox's copy of the fixture.
        fs::write("../etc/hosts", "")?;
    }
    Ok(())
}

/// Asks until two answers in a row are equal, so that a slow reply on a busy machine does not pass as dropped.
fn steady_answer(corefile: &str, query: &Query, stubs: &Stubs) -> Result<Answer> {
    let ask = || reply::read(corefile, exchange(query)?.as_ref(), stubs.take_requests());
    let mut previous = ask()?;
    for _ in 0..REPEATS {
        let answer = ask()?;
        if answer == previous {
            return Ok(answer);
        }
        previous = answer;
    }
    bail!("the answer keeps changing")
}

/// `None` if no reply comes.
fn exchange(query: &Query) -> Result<Option<Message>> {
    let mut message = Message::query();
    message.metadata.recursion_desired = true;
    message.add_query(op::Query::query(Name::from_ascii(&query.name)?, query.kind.parse()?));
    let socket = UdpSocket::bind((query.client.parse::<Ipv4Addr>()?, 0))?;
    socket.set_read_timeout(Some(TIMEOUT))?;
    // Once connected, the socket tells a server that has gone from one that is silent.
    socket.connect((Ipv4Addr::LOCALHOST, query.port))?;
    socket.send(&message.to_vec()?)?;
    let mut bytes = [0; 4096];
    match socket.recv(&mut bytes) {
        Ok(length) => Ok(Some(Message::from_vec(&bytes[..length])?)),
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        Err(error) => Err(error.into()),
    }
}
