//! Repairs a program for the target, in phases. Each round proposes edits that do not overlap.

mod defaults;
mod drop;
mod keys;
mod layout;
mod networks;
mod notes;
mod proposal;
mod reorder;
mod repeats;
mod reverse;
mod routes;
mod rules;
mod served;
mod spelling;
mod split;
mod transfer;

use corefile_syntax::{Edit, Word};
use layout::Layout;
use proposal::Proposal;

use rustc_hash::FxHashSet;

use crate::catalog::{self, Plugin};
use crate::check::Checked;
use crate::engine::{Build, Draft, Job, Ledger, Program, Server, Stanza, place_of};
use crate::release::Release;

/// A repair that copies lines is left to the user past this, since its output grows faster than its input.
const MAX_COPIED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// Replace plugins and repair options. One repair may call for another in the next round.
    #[default]
    Lines,
    /// Reorder upstream lines, or move them to blocks of their own.
    Blocks,
    Defaults,
    Notes,
}

/// One round of repairs.
pub struct Repairs<'r, 'a> {
    job: &'r Job<'r>,
    drafts: &'r [Draft<'r>],
    checked: &'r Checked<'a>,
    ledger: &'r mut Ledger,
    /// None in a check, where fixes are named but never applied.
    from: Option<Release>,
    to: Release,
    /// For each source, the edits with the place of their findings in the given text.
    edits: Vec<Vec<(Edit, usize)>>,
    /// The words at which a fix was applied in this round, by source and offset.
    edited: FxHashSet<(usize, usize)>,
    /// How many notes earlier rounds left.
    older_notes: usize,
}

impl<'r, 'a> Repairs<'r, 'a> {
    pub fn new(job: &'r Job<'r>, drafts: &'r [Draft<'r>], checked: &'r Checked<'a>, ledger: &'r mut Ledger) -> Self {
        let from = job.migration.as_ref().map(|migration| migration.from);
        let (edits, edited, older_notes) = (vec![Vec::new(); drafts.len()], FxHashSet::default(), ledger.notes.len());
        Self { job, drafts, checked, ledger, from, to: job.to, edits, edited, older_notes }
    }

    /// The edits of the first phase, from `phase` on, that has any.
    pub fn propose(mut self, program: &Program<'a>, phase: &mut Phase) -> Vec<Vec<(Edit, usize)>> {
        if program.broken {
            return self.edits;
        }
        loop {
            match *phase {
                Phase::Lines => program.servers.iter().for_each(|server| self.lines(server)),
                Phase::Blocks => routes::repair(&mut self, program),
                Phase::Defaults => defaults::add(&mut self, program),
                Phase::Notes => {
                    notes::add(&mut self, program);
                    break;
                }
            }
            let edited = self.edits.iter().any(|edits| !edits.is_empty());
            *phase = match *phase {
                Phase::Lines | Phase::Blocks if edited => *phase,
                Phase::Lines => Phase::Blocks,
                Phase::Blocks => Phase::Defaults,
                Phase::Defaults | Phase::Notes => Phase::Notes,
            };
            if edited {
                keys::close_edited_blocks(&mut self, program);
                break;
            }
        }
        self.edits
    }

    /// Rewrites that span stanzas go first, and leave the rest of the block to the next round.
    fn lines(&mut self, server: &Server<'a>) {
        if self.ledger.is_overgrown() {
            return;
        }
        keys::repair(self, server);
        if server.keys.iter().any(|key| self.edited_this_round(key))
            || repeats::repair(self, server)
            || repeats::reloads(self, server)
            // Zones are compared only once the networks among them are written out.
            || server.has("transfer") && server.stock().any(|(stanza, plugin)| networks::repair(self, plugin, stanza))
            || transfer::down(self, server)
        {
            return;
        }
        let nesting = transfer::Nesting::new(server);
        for stanza in server.stanzas.iter().filter(|stanza| !stanza.is_copy) {
            self.stanza(stanza, server, &nesting);
        }
    }

    fn stanza(&mut self, stanza: &Stanza<'a>, server: &Server<'a>, nesting: &transfer::Nesting) {
        let Some(plugin) = stanza.plugin else { return };
        let settled = reverse::repair(self, stanza, server)
            || networks::repair(self, plugin, stanza)
            || spelling::repair(self, stanza)
            || rules::repair_head(self, plugin, stanza, server)
            || drop::stanza(self, plugin, stanza)
            || drop::second_listener(self, plugin, stanza, server)
            || transfer::up(self, plugin, stanza, server, nesting)
            || repeats::exceptions(self, plugin, stanza);
        if !settled && !stanza.options.is_empty() {
            let mut block = drop::Block::new(stanza);
            rules::repair_options(self, plugin, &mut block, server);
            drop::options(self, plugin, &mut block);
        }
    }

    fn layout(&self, word: &Word) -> Layout<'r> {
        Layout(&self.drafts[word.file as usize].text)
    }

    /// False for node-local-dns, which has neither CoreDNS's image nor kubeadm's defaults.
    fn runs_coredns(&self, server: &Server) -> bool {
        !matches!(self.job.sources[server.root].build, Build::Subset(_))
    }

    fn wrote(&self, stanza: &Stanza) -> bool {
        self.drafts[stanza.name().file as usize].is_new(stanza.name().span().start)
    }

    /// The plugin whose place the stanza took in this migration.
    fn replaced(&self, stanza: &Stanza) -> Option<&'static Plugin> {
        let name = stanza.name();
        let place = self.wrote(stanza).then(|| place_of(self.drafts, name))?;
        let pasted = &self.job.sources[place.source].text[place.span];
        catalog::plugin(pasted.trim_matches('"')).filter(|plugin| !name.is(plugin.name))
    }

    fn edited_this_round(&self, word: &Word) -> bool {
        self.edited.contains(&(word.file as usize, word.span().start))
    }
}
