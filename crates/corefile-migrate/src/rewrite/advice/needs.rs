//! Plugins that get their queries, but lack something that they need to have any effect.

use corefile_syntax::Edit;

use crate::catalog::{Code, facts};
use crate::model::ServerBlock;
use crate::rewrite::context::Context;
use crate::rewrite::repair::{Reason, Repair};
use crate::route::{BlockId, Handler, Subnet};

/// `autopath` finds a client's search path through its pod, which `kubernetes` knows only if it watches pods.
pub fn idle_autopath<'c>(cx: &Context, server: &'c ServerBlock<'c>) -> Option<Repair<'c>> {
    let autopath =
        server.named("autopath").find(|it| it.args().last().is_some_and(|source| source.is("@kubernetes")))?;
    let kubernetes = server.named("kubernetes").next().filter(|it| !it.incomplete && !server.conditional)?;
    let edits = match kubernetes.lines("pods").next_back() {
        Some([_, mode]) if mode.is("insecure") || mode.is("disabled") => {
            (mode.file == autopath.name().file).then(|| vec![Edit::new(mode.span(), "verified")])
        }
        Some(_) => return None,
        None if kubernetes.name().file != autopath.name().file => None,
        None => cx.layout(kubernetes.name()).add_options(kubernetes, &["pods verified"]),
    };
    let reason = Reason::of(&facts::AUTOPATH_NEEDS_VERIFIED_PODS).about("kubernetes", Some("pods"));
    Some(Repair::advice(autopath.name(), reason).offering(edits, kubernetes.name()))
}

/// A query that no policy covers is let through, so a list of `allow` lines alone keeps no one out.
pub fn idle_acl<'c>(cx: &Context<'c, '_>, block: BlockId) -> Option<Repair<'c>> {
    let chain = cx.router().chain(block);
    let (mut lists_clients, mut first) = (false, None);
    for link in chain.links.iter().filter(|link| link.stage.plugin.name == "acl") {
        let Handler::Acl(acl) = &link.handler else { return None };
        if chain.server.incomplete || acl.policies.iter().any(|policy| policy.denial.is_some()) {
            return None;
        }
        let is_narrow = |(_, subnet): &(&str, Option<_>)| !subnet.is_some_and(Subnet::is_everything);
        lists_clients |=
            acl.policies.iter().any(|policy| !policy.networks.is_empty() && policy.networks.iter().all(is_narrow));
        first = first.or(Some(link.stage.directive)).filter(|directive| directive.import.is_none());
    }
    if !lists_clients {
        return None;
    }
    let message = "This `acl` only allows, and a query that no policy covers is let through too, so it keeps no one \
                   out. End it with a line `block`.";
    let reason = Reason::new(Code::AclDeniesNothing, message).about("acl", None);
    first.map(|acl| Repair::advice(acl.name(), reason))
}
