//! One model on one release: picks the listener and the block for a query, and runs the block's chain.

use std::cell::OnceCell;
use std::net::IpAddr;
use std::rc::Rc;

use index_vec::IndexVec;

use super::aims::examples;
use super::budget::Budget;
use super::chain::Chain;
use super::handlers::Rewrite;
pub use super::listeners::BlockId;
use super::listeners::{Claim, Listener, Listeners, Socket};
use super::name::{Question, dotted, shown};
use super::path::{Mark, Path, REFUSED, Reply};
use super::stage::values;
use super::view::{self, Scene};
use super::walk::{Flow, Walk};
use super::zones::{Reader, Zones};
use crate::catalog::{facts, is_variable, plain_dns};
use crate::model::{Key, Model, ServerBlock};
use crate::query::Query;
use crate::release::Release;

pub struct Router<'m> {
    pub model: &'m Model<'m>,
    pub release: Release,
    pub(super) budget: Budget,
    pub(super) listeners: Listeners<'m>,
    chains: IndexVec<BlockId, OnceCell<Chain<'m>>>,
    root: Rc<Zones<'m>>,
}

/// A query, and where it is sent.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Probe<'m> {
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
        let server = self.socket.address.and_then(|address| address.parse().ok());
        Query { name: dotted(name), record_type, port: self.socket.port, client: *client, server }
    }
}

pub(super) enum Turn<'m> {
    Comes,
    /// An earlier block surely takes the query.
    Taken(Claim<'m>),
    NoClaim,
}

impl<'m> Router<'m> {
    pub fn new(model: &'m Model<'m>, release: Release) -> Self {
        Self::within(Budget::for_words(model.size), model, release)
    }

    pub fn for_one_query(model: &'m Model<'m>, release: Release) -> Self {
        Self::within(Budget::for_one_query(model.size), model, release)
    }

    fn within(budget: Budget, model: &'m Model<'m>, release: Release) -> Self {
        let listeners = Listeners::new(model, Reader { release, budget: &budget });
        let chains = model.servers.iter().map(|_| OnceCell::new()).collect();
        Self { model, release, budget, listeners, chains, root: Zones::root().into() }
    }

    /// Whether the bound on work was reached, so that no answer since can be trusted.
    pub fn is_exhausted(&self) -> bool {
        self.budget.is_spent()
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + use<> {
        self.chains.indices()
    }

    pub fn server(&self, block: BlockId) -> &'m ServerBlock<'m> {
        &self.model.servers[block.index()]
    }

    pub fn chain(&self, block: BlockId) -> &Chain<'m> {
        let reader = Reader { release: self.release, budget: &self.budget };
        self.chains[block].get_or_init(|| Chain::new(self.server(block), &self.root, reader))
    }

    pub fn has_several_listeners(&self) -> bool {
        self.listeners.all.len() > 1
    }

    /// Sorted.
    pub fn ports(&self) -> Vec<u16> {
        let mut ports: Vec<u16> = self.listeners.all.iter().filter_map(|listener| listener.socket.port).collect();
        ports.sort_unstable();
        ports.dedup();
        ports
    }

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

    /// Whether a query can get as far as `block`. The views of other blocks count as passing it on.
    pub(super) fn turn_of(&self, block: BlockId, listener: &Listener<'m>, question: &Question) -> Turn<'m> {
        for (_, claim) in listener.claims_on(question).take_while(|_| self.budget.spend(1)) {
            let server = self.server(claim.block);
            if claim.block == block {
                return Turn::Comes;
            } else if !server.has("view") && !server.incomplete && !claim.is_passed_by(question) {
                return Turn::Taken(claim);
            }
        }
        Turn::NoClaim
    }

    pub fn path_of(&self, probe: &Probe<'m>) -> Path<'m> {
        self.follow(probe, self.walk(probe.question.clone()))
    }

    /// The same, with its steps and conditions in words.
    pub fn trace_of(&self, probe: &Probe<'m>) -> Path<'m> {
        self.follow(probe, self.walk(probe.question.clone()).traced())
    }

    /// A query that a rule of this block matches, sent to where the block listens.
    pub fn probe_for(&self, rewrite: &Rewrite, block: BlockId) -> Option<Probe<'m>> {
        let name = examples(rewrite, self.chain(block), &self.budget).first()?;
        let socket = self.listeners.all[*self.listeners.of_block[block].first()?].socket;
        Some(Probe { socket, question: Question::new(name.clone(), "A") })
    }

    fn follow(&self, probe: &Probe<'m>, mut walk: Walk<'_, 'm>) -> Path<'m> {
        match self.listeners.at(probe.socket) {
            Some(listener) => self.serve(listener, &mut walk),
            None => walk.reply(None, Reply::Silence),
        };
        walk.finish()
    }

    pub(super) fn walk(&self, question: Question) -> Walk<'_, 'm> {
        self.budget.spend(2);
        Walk::new(self.release, &self.budget, question)
    }

    /// Those that may get the query. The likeliest comes first: it has a block for the name, and every address.
    fn listeners_on(&self, port: u16, server: Option<IpAddr>, question: &Question) -> Vec<&Listener<'m>> {
        let on_port = self.listeners.all.iter().filter(|listener| listener.socket.port.is_none_or(|own| own == port));
        let mut listeners: Vec<&Listener> = on_port.collect();
        if let Some(server) = server {
            let address = |listener: &Listener| listener.socket.address.and_then(|text| text.parse::<IpAddr>().ok());
            let has_own = listeners.iter().any(|listener| address(listener) == Some(server));
            listeners.retain(|listener| match address(listener) {
                Some(own) if !own.is_unspecified() => own == server,
                _ => !has_own,
            });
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
            Some(address) => format!("the query is sent to {address}"),
            None => "the query is sent to an address that no block binds".into(),
        }
    }

    fn serve(&self, listener: &Listener<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        for claim in listener.unknown.iter().take_while(|_| self.budget.spend(1)) {
            let when = || format!("the zone `{}` is the longest that holds the name", Key::new(claim.key).zone);
            walk.supposing(&when, &mut |walk| self.enter(*claim, walk));
        }
        let question = walk.question.clone();
        // The search for a DS query's block passes every zone around the name, and may stumble on a block without handlers.
        let is_empty = |&(zone, claim): &(&str, Claim)| !zone.is_empty() && self.chain(claim.block).is_empty();
        let mut only_root = false;
        if question.record_type == "DS" && !walk.has(&facts::EMPTY_BLOCK_REFUSES) {
            only_root = listener.claims_on(&question).next().as_ref().is_some_and(is_empty);
        } else if question.record_type == "DS"
            && let Some((zone, claim)) =
                listener.claims_on(&question).take_while(|_| self.budget.spend(1)).find(is_empty)
        {
            return self.choose(zone, claim, walk);
        }
        for (zone, claim) in listener.claims_on(&question).take_while(|_| self.budget.spend(1)) {
            let is_passed_by = claim.is_passed_by(&question) || only_root && !zone.is_empty();
            if !is_passed_by && self.is_accepted(claim, listener.socket, walk) {
                return self.choose(zone, claim, walk);
            }
        }
        walk.reply(None, REFUSED)
    }

    /// Where the block's view may or may not accept the query, follows it into the block as a supposition.
    fn is_accepted(&self, claim: Claim<'m>, socket: Socket, walk: &mut Walk<'_, 'm>) -> bool {
        let Some(view) = self.server(claim.block).named("view").next() else { return true };
        let server_address = socket.address.filter(|address| !is_variable(address));
        let scene = Scene { question: &walk.question, server_address, server_port: socket.port, budget: &self.budget };
        let (at, name) = (Mark::at(view), values(view.args()).next().unwrap_or_default());
        let accepts = view::accepts(view, &scene);
        walk.mark(at);
        walk.say(at, &|| match accepts {
            Some(true) => format!("The view `{name}` accepts the query."),
            Some(false) => format!("The view `{name}` does not accept the query, so its block is passed over."),
            None => format!(
                "The view `{name}` could not be evaluated: it needs the client's address, or more than is known."
            ),
        });
        if accepts.is_none() {
            walk.supposing(&|| format!("the view `{name}` accepts the query"), &mut |walk| self.enter(claim, walk));
        }
        accepts == Some(true)
    }

    fn choose(&self, zone: &str, claim: Claim<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        if walk.is_direct() {
            walk.path.key = Some(claim.key);
            walk.path.marks.extend(self.server(claim.block).named("bind").next().map(Mark::at));
            if walk.is_trace() {
                walk.path.choice = Some((dotted(zone), self.why_chosen(zone, claim, walk).into()));
            }
        }
        self.enter(claim, walk)
    }

    fn why_chosen(&self, zone: &str, claim: Claim, walk: &Walk) -> &'static str {
        let has_passed_views = walk.path.steps.len() > usize::from(self.server(claim.block).has("view"));
        match zone {
            _ if self.server(claim.block).keys.is_empty() => "These lines are meant for a block that is not at hand.",
            "" if has_passed_views => "No other block takes the query, so the root zone gets it.",
            "" => "No block has a longer zone that holds the name.",
            _ if walk.question.record_type == "DS" => {
                "A DS query goes to the shortest zone that holds the name, and to the root only if there is none."
            }
            _ if has_passed_views => {
                "It has the longest zone that holds the name, of the blocks that accept the query."
            }
            _ => "It has the longest zone that holds the name.",
        }
    }

    fn enter(&self, claim: Claim<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        self.chain(claim.block).serve(walk)
    }
}
