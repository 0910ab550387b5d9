//! A stand-in for the API server of an empty cluster: just enough for every release's client to sync.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::{Value, json};

pub const ADDRESS: &str = "127.0.0.1:16443";

const KINDS: [&str; 6] = ["Service", "Pod", "Namespace", "Endpoints", "EndpointSlice", "ServiceImport"];

/// Serves until it is dropped.
pub struct Api {
    stopped: Arc<AtomicBool>,
}

impl Api {
    pub fn start() -> io::Result<Self> {
        let listener = TcpListener::bind(ADDRESS)?;
        let stopped = Arc::new(AtomicBool::new(false));
        let api = Self { stopped: stopped.clone() };
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !stopped.load(Ordering::SeqCst)) {
                thread::spawn(move || serve(client));
            }
        });
        Ok(api)
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        // Wakes the listener.
        TcpStream::connect(ADDRESS).ok();
    }
}

fn serve(mut client: TcpStream) -> io::Result<()> {
    let mut lines = BufReader::new(client.try_clone()?).lines().map_while(Result::ok);
    while let Some(request) = lines.next() {
        lines.find(String::is_empty);
        let target = request.split(' ').nth(1).unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let (status, body) = match query {
            // Declining a streamed list makes the client ask for a plain one.
            _ if query.contains("sendInitialEvents") => ("400 Bad Request", String::new()),
            // Nothing ever changes, so a watch gets no reply.
            _ if query.contains("watch=true") => continue,
            _ => ("200 OK", resource(path).to_string()),
        };
        let head = format!("HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        client.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    }
    Ok(())
}

fn resource(path: &str) -> Value {
    let path = path.trim_start_matches("/apis/").trim_start_matches("/api/");
    let (version, plural) = path.rsplit_once('/').unwrap_or_default();
    match KINDS.iter().find(|kind| plural.strip_suffix('s') == Some(kind.to_lowercase().trim_end_matches('s'))) {
        Some(kind) => {
            json!({ "kind": format!("{kind}List"), "apiVersion": version, "metadata": { "resourceVersion": "1" } })
        }
        None if plural == "version" => json!({ "major": "1", "minor": "30" }),
        None => json!({ "kind": "APIResourceList", "apiVersion": "v1", "groupVersion": path }),
    }
}
