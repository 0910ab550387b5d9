//! One model on one release: picks the listener and the block for a query, and runs the block's chain.

use std::cell::OnceCell;
use std::rc::Rc;

use corefile_syntax::Order;
use index_vec::IndexVec;

use super::budget::Budget;
use super::chain::Chain;
use super::handlers::Rewrite;
use super::listeners::{BlockId, Claim, Listener, Listeners, Socket};
use super::name::{Question, dotted};
use super::path::{Mark, Path, REFUSED, Reply};
use super::probe::Probe;
use super::samples::examples;
use super::stage::values;
use super::view::{self, Scene};
use super::walk::{Flow, Walk};
use super::zones::{Reader, Zones};
use crate::catalog::facts;
use crate::model::{Key, Model, ServerBlock};
use crate::release::Release;

pub struct Router<'m> {
    pub model: &'m Model<'m>,
    pub release: Release,
    pub(super) budget: Budget,
    pub(super) listeners: Listeners<'m>,
    chains: IndexVec<BlockId, OnceCell<Chain<'m>>>,
    root: Rc<Zones<'m>>,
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

    /// Whether so much more work may be done on this model's routes.
    pub fn may_spend(&self, units: usize) -> bool {
        self.budget.spend(units)
    }

    /// The same, for so many bytes of a message or a fix.
    pub fn may_write(&self, bytes: usize) -> bool {
        self.budget.spend(bytes / 64)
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
        ports.order();
        ports.dedup();
        ports
    }

    pub(super) fn listeners_of(&self, block: BlockId) -> impl Iterator<Item = &Listener<'m>> {
        self.listeners.of_block[block].iter().map(|&id| &self.listeners.all[id])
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
        let socket = self.listeners_of(block).next()?.socket;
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

    pub(super) fn serve(&self, listener: &Listener<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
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
            return self.choose(listener, zone, claim, walk);
        }
        for (zone, claim) in listener.claims_on(&question).take_while(|_| self.budget.spend(1)) {
            let is_passed_by = claim.is_passed_by(&question) || only_root && !zone.is_empty();
            if !is_passed_by && self.is_accepted(claim, listener.socket, walk) {
                return self.choose(listener, zone, claim, walk);
            }
        }
        walk.reply(None, REFUSED)
    }

    /// Where the block's view may or may not accept the query, follows it into the block as a supposition.
    fn is_accepted(&self, claim: Claim<'m>, socket: Socket, walk: &mut Walk<'_, 'm>) -> bool {
        let Some(view) = self.chain(claim.block).view else { return true };
        let server_address = socket.ip();
        let scene = Scene { question: &walk.question, server_address, server_port: socket.port, budget: &self.budget };
        let (at, name) = (Mark::at(view), values(view.args()).next().unwrap_or_default());
        let accepts = view::accepts(view, &scene);
        let has_client = walk.question.client.is_some();
        walk.mark(at);
        walk.say(at, &|| match accepts {
            Some(true) => format!("The view `{name}` accepts the query."),
            Some(false) => format!("The view `{name}` does not accept the query, so its block is passed over."),
            None if has_client => format!(
                "The view `{name}` could not be evaluated: it needs more than the name, the type and the client."
            ),
            None => format!("The view `{name}` could not be evaluated. If it asks for the client's address, give one."),
        });
        if accepts.is_none() {
            walk.supposing(&|| format!("the view `{name}` accepts the query"), &mut |walk| self.enter(claim, walk));
        }
        accepts == Some(true)
    }

    fn choose(&self, listener: &Listener<'m>, zone: &str, claim: Claim<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        if walk.is_direct() {
            walk.path.key = Some(claim.key);
            walk.path.marks.extend(self.chain(claim.block).bind.map(Mark::at));
            if walk.is_trace() {
                let has_later = listener.claims_to(zone).last().is_some_and(|last| last.block > claim.block);
                let hides = has_later && !self.server(claim.block).has("view");
                let warning =
                    if hides { " It has no `view`, so the later blocks for its zone are never tried." } else { "" };
                walk.path.choice = Some((dotted(zone), [self.why_chosen(zone, claim, walk), warning].concat()));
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
