//! Upstream servers that note what they are asked.

use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use hickory_proto::op::{Message, ResponseCode};
use hickory_proto::rr::rdata::{NS, TXT};
use hickory_proto::rr::{Name, RData, Record, RecordType};

use super::marks;
use crate::sandbox::Sandbox;

pub const NODATA_STUB: &str = "127.0.0.4:5301";
pub const NXDOMAIN_STUB: &str = "127.0.0.5:5301";
pub const ADDRESSES: [&str; 4] = ["127.0.0.2:5301", "127.0.0.3:5301", NODATA_STUB, NXDOMAIN_STUB];

/// How often an idle stub looks whether it should stop.
const POLL: Duration = Duration::from_millis(200);

/// What there is outside the Corefile.
#[derive(Clone, Copy, PartialEq)]
pub enum Data {
    /// Zone files and /etc/hosts have a few names, and two of the stubs have none.
    Varied,
    /// Nothing that could divert a query: those files have no names, and every stub has them all.
    Neutral,
}

pub struct Request {
    pub stub: &'static str,
    pub name: String,
}

/// They serve until this is dropped.
pub struct Stubs {
    requests: Receiver<Request>,
    stopped: Arc<AtomicBool>,
}

impl Stubs {
    pub fn start(_: &Sandbox, data: Data) -> Result<Self> {
        let (log, requests) = mpsc::channel();
        let stubs = Self { requests, stopped: Arc::default() };
        for address in ADDRESSES {
            let socket = UdpSocket::bind(address)?;
            socket.set_read_timeout(Some(POLL))?;
            let (stub, stopped) = (Stub { address, socket, data, log: log.clone() }, stubs.stopped.clone());
            thread::spawn(move || {
                while !stopped.load(Ordering::SeqCst) {
                    stub.serve_one().ok();
                }
            });
        }
        Ok(stubs)
    }

    /// Those since the last call, in order.
    pub fn take_requests(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }
}

impl Drop for Stubs {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
    }
}

struct Stub {
    address: &'static str,
    socket: UdpSocket,
    data: Data,
    log: Sender<Request>,
}

impl Stub {
    fn serve_one(&self) -> Result<()> {
        let mut bytes = [0; 512];
        let (length, client) = self.socket.recv_from(&mut bytes)?;
        let request = Message::from_vec(&bytes[..length])?;
        let question = request.queries.first().context("no question")?;
        // Only the health checks of `forward` ask for NS.
        if question.query_type() != RecordType::NS {
            self.log.send(Request { stub: self.address, name: question.name().to_ascii() })?;
        }

        let mut reply = Message::response(request.metadata.id, request.metadata.op_code);
        reply.add_query(question.clone());
        let mark = Name::from_ascii(marks::server_name(marks::STUB, "0"))?;
        reply.add_authority(Record::from_rdata(Name::root(), 60, RData::NS(NS(mark))));
        match (self.data, self.address) {
            (Data::Varied, NXDOMAIN_STUB) => reply.metadata.response_code = ResponseCode::NXDomain,
            (Data::Varied, NODATA_STUB) => {}
            // No forwarder looks at the type of an answer, so one record does for all.
            _ => {
                let text = RData::TXT(TXT::try_new([self.address.as_bytes()].into_iter())?);
                reply.add_answer(Record::from_rdata(question.name().clone(), 60, text));
            }
        }
        self.socket.send_to(&reply.to_vec()?, client)?;
        Ok(())
    }
}
