//! Finds a rewritten query that misses the block which serves its new name.

use corefile_syntax::Word;

use super::path::{Effect, Ending, Reply};
use super::probe::Probe;
use super::router::Router;
use crate::catalog::Acts;
use crate::model::{Directive, Key};

impl<'m> Router<'m> {
    /// If `rule` renames the query, and its own block has nothing for the new name in particular while another block
    /// has: how the query ends, and the key of that other block.
    pub fn strays_from_its_block(&self, probe: &Probe<'m>, rule: &Directive) -> Option<(Ending<'m>, &'m Word<'m>)> {
        if self.model.servers.len() < 2 {
            return None;
        }
        let mut path = self.path_of(probe);
        path.marks.iter().find(|mark| std::ptr::eq(mark.directive, rule) && mark.effect == Effect::ChangesQuery)?;
        let (own, ending) = (path.key?, path.endings.drain(..).next()?);
        let is_last_resort = match (ending.at, ending.reply) {
            // An upstream on this host may well be this server, which then chooses a block afresh.
            (Some(at), Reply::Upstreams(upstreams)) => {
                let is_local =
                    upstreams.addresses().iter().any(|it| it.starts_with("127.0.0.1:") || it.starts_with("[::1]"));
                Key::new(own).zone == "." && at.directive.args().first()?.is(".") && !is_local
            }
            (at, reply) => at.is_none() && reply != Reply::Unknown,
        };
        // Some unseen data of the block may have the name.
        let has_data = path.marks.iter().any(|mark| mark.acts() == Some(Acts::Answers));
        if !is_last_resort || has_data {
            return None;
        }
        let question = ending.changed.as_ref()?;
        let direct = self.path_of(&Probe { socket: probe.socket, question: question.clone() });
        let (key, answer) = (direct.key?, direct.endings.first()?);
        let is_served = !std::ptr::eq(key, own) && Key::new(key).zone != "." && !answer.is_failure();
        (is_served && answer.reply != ending.reply).then_some((ending, key))
    }
}
