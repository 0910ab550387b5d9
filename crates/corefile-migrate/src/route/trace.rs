//! The way of a query that a user asks about. Where it is sent may not be known, so every listener on its port counts.

use std::net::IpAddr;

use super::listeners::{BlockId, Listener, Socket};
use super::name::Question;
use super::path::{Path, Reply};
use super::router::Router;
use super::walk::Walk;
use crate::catalog::plain_dns;

impl<'m> Router<'m> {
    /// The path of a query in full, with its steps. Without `server`, each listener on the port adds its outcomes.
    pub fn trace(&self, question: Question, port: u16, server: Option<IpAddr>) -> Path<'m> {
        let listeners = self.listeners_on(port, server, &question);
        let mut walk = self.walk(question).traced();
        let Some((first, others)) = listeners.split_first() else {
            walk.reply(None, Reply::Silence);
            return walk.finish();
        };
        let blocks = |listener: &Listener<'m>, walk: &Walk| -> Vec<BlockId> {
            let claims = listener.claims_on(&walk.question).map(|(_, claim)| claim).chain(listener.unknown.clone());
            claims.map(|claim| claim.block).take_while(|_| self.budget.spend(1)).collect()
        };
        let blocks_of_first = blocks(first, &walk);
        for other in others {
            if blocks(other, &walk) != blocks_of_first {
                walk.supposing(&|| self.arrival(other, first), &mut |walk| self.serve(other, walk));
            }
        }
        self.serve(first, &mut walk);
        walk.finish()
    }

    /// Those that may get the query. The likeliest comes first: it has a block for the name, and every address.
    fn listeners_on(&self, port: u16, server: Option<IpAddr>, question: &Question) -> Vec<&Listener<'m>> {
        let on_port = self.listeners.all.iter().filter(|listener| listener.socket.port.is_none_or(|own| own == port));
        let mut listeners: Vec<&Listener> = on_port.collect();
        if let Some(server) = server {
            let has_own = listeners.iter().any(|listener| listener.socket.ip() == Some(server));
            listeners.retain(|listener| listener.socket.ip().map_or(!has_own, |own| own == server));
        }
        let unlikeliness = |listener: &&Listener| {
            let Socket { scheme, port, address, .. } = listener.socket;
            (
                listener.claims_on(question).next().is_none(),
                port.is_none(),
                scheme != plain_dns().name,
                address.is_some(),
            )
        };
        if let Some(first) = (0..listeners.len()).min_by_key(|&index| unlikeliness(&listeners[index])) {
            listeners[..=first].rotate_right(1);
        }
        listeners
    }

    /// What makes a query arrive at `listener`, and not at `usual`.
    fn arrival(&self, listener: &Listener, usual: &Listener) -> String {
        let (Socket { root, scheme, port, address }, usual) = (listener.socket, usual.socket);
        match address {
            _ if root != usual.root => "another Corefile of the document gets the query".into(),
            _ if port != usual.port => "a port that a variable gives is this one".into(),
            _ if scheme != usual.scheme => format!("the query comes by `{scheme}://`"),
            _ if listener.socket.is_on_every_address() && usual.is_on_every_address() => {
                "the system gives the query to another listener that has every address too".into()
            }
            Some(address) => format!("the query is sent to {address}"),
            None => "the query is sent to an address that no block binds".into(),
        }
    }
}
