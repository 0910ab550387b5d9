//! A query that the engine asks of its own accord, and how a finding names it.

use super::listeners::Socket;
use super::name::{Question, dotted, shown};
use crate::query::Query;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Probe<'m> {
    /// Where it is sent.
    pub socket: Socket<'m>,
    pub question: Question,
}

impl Probe<'_> {
    /// For a sentence. The type is left out if it is A, and the client if it is any.
    pub fn described(&self) -> String {
        let Question { name, record_type, client, .. } = &self.question;
        let mut text = format!("`{}`", shown(name));
        if *record_type != "A" {
            text.extend([" ", record_type]);
        }
        text.extend(client.map(|client| format!(" from {client}")));
        text
    }

    pub fn query(&self) -> Query {
        let Question { name, record_type, client, .. } = &self.question;
        let server = self.socket.ip();
        Query { name: dotted(name), record_type, port: self.socket.port, client: *client, server }
    }
}
