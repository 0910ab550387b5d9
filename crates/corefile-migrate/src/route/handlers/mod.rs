//! One handler for each kind of role in the catalog.

mod acl;
mod hosts;
mod records;
mod rewrite;
mod template;
mod upstream;

pub use acl::Acl;
pub use hosts::Hosts;
pub use rewrite::{Names, Rewrite};
pub use template::Template;
pub use upstream::Upstream;

use super::path::Reply;
use super::pattern::Pattern;
use super::stage::{Stage, option};
use super::walk::{Flow, Walk};
use super::zones::Reader;
use crate::catalog::{Acts, Repeats};

/// The options that bear on a route. A fix of any other cannot be why one changes.
pub const ROUTING_OPTIONS: &[&str] = &[
    "allow",
    "answer",
    "block",
    "drop",
    "except",
    "expr",
    "fallthrough",
    "fallthrough_unsupported",
    "filter",
    "localhost_prefix",
    "match",
    "next",
    "next_on_nodata",
    "no_reverse",
    "protocol",
    "rcode",
    "require",
];

pub enum Handler<'m> {
    Passes,
    /// All that it does is in its role.
    Records,
    Upstream(Upstream<'m>),
    Hosts(Box<Hosts<'m>>),
    Template(Template<'m>),
    Acl(Acl<'m>),
    Rewrite(Box<Rewrite<'m>>),
    /// A variable decides what it does.
    Unread,
    /// The oldest releases pour a plugin's lines into one, which is not followed.
    Pooled,
}

/// Whether a line may hand on names that no one can list, and who may then get them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Renaming {
    #[default]
    Never,
    AfterRules,
    /// The rules of `rewrite` as well.
    BeforeRules,
}

impl<'m> Handler<'m> {
    pub fn read(stage: &Stage<'m>, reader: Reader) -> Self {
        if stage.role.only_with.is_some_and(|name| option(stage.directive, stage.plugin, name, reader).is_none()) {
            return Self::Passes;
        }
        let Stage { plugin, server, .. } = stage;
        let is_old = plugin.once.first().is_some_and(|first| reader.release < first);
        if is_old && server.repeats(plugin) && matches!(plugin.repeats, Repeats::Pooled | Repeats::PooledUpstreams) {
            return Self::Pooled;
        }
        match stage.role.acts {
            Acts::Never | Acts::Passes => Self::Passes,
            Acts::Answers | Acts::MayAnswer | Acts::MayRefuse | Acts::GeneratesUnseen => Self::Records,
            Acts::Forwards => Self::Upstream(Upstream::read(stage, reader)),
            Acts::Lists => Self::Hosts(Hosts::read(stage, reader).into()),
            Acts::Generates => Template::read(stage.directive).map_or(Self::Unread, Self::Template),
            Acts::Filters => Acl::read(stage.directive).map_or(Self::Unread, Self::Acl),
            Acts::Rewrites => {
                Rewrite::read(stage.directive, reader).map_or(Self::Unread, |it| Self::Rewrite(it.into()))
            }
        }
    }

    /// The expressions that it matches names with.
    pub fn patterns(&self) -> &[Pattern<'m>] {
        match self {
            Self::Template(template) => &template.patterns,
            Self::Rewrite(rewrite) => match rewrite.names() {
                Some(Names::Regex(pattern)) => std::slice::from_ref(pattern),
                _ => &[],
            },
            _ => &[],
        }
    }

    pub fn renaming(&self, stage: &Stage) -> Renaming {
        match self {
            Self::Rewrite(rewrite)
                if rewrite.name_rule().is_some_and(|rule| !matches!(rule.names, Names::Exact(_))) =>
            {
                if rewrite.continues { Renaming::BeforeRules } else { Renaming::AfterRules }
            }
            Self::Unread if stage.role.acts == Acts::Rewrites => Renaming::BeforeRules,
            _ if stage.role.renames => Renaming::AfterRules,
            _ => Renaming::Never,
        }
    }

    /// Whether it takes some names outside its zones.
    pub fn looks_past_zones(&self, stage: &Stage) -> bool {
        matches!(self, Self::Hosts(_)) || stage.role.prefix.is_some()
    }

    /// `zone` is the stage's zone that holds the name.
    pub fn serve(&self, stage: &Stage<'m>, zone: Option<&str>, walk: &mut Walk<'_, 'm>) -> Flow {
        match (self, zone) {
            (Self::Passes, _) => walk.pass(stage.mark(), stage.role.says.unwrap_or("It passes the query on.")),
            (Self::Pooled, _) => {
                walk.path.is_approximate = true;
                walk.may_reply(stage.mark(), Reply::Unknown, &|| format!("`{}` takes the query", stage.plugin.name));
                walk.tell(stage.mark(), "This release merges all its lines into one, which was not evaluated.");
                Flow::NextPlugin
            }
            (Self::Hosts(hosts), _) if walk.question.record_type == "PTR" => hosts.serve_reverse(stage, walk),
            (Self::Records, None) if records::takes_by_prefix(stage, walk) => records::serve(stage, "", walk),
            (_, None) => walk.pass(stage.mark(), "The name is outside its zones."),
            (Self::Records, Some(zone)) => records::serve(stage, zone, walk),
            (Self::Upstream(upstream), Some(zone)) => upstream.serve(stage, zone, walk),
            (Self::Hosts(hosts), _) => hosts.serve(stage, walk),
            (Self::Template(template), _) => template.serve(stage, walk),
            (Self::Acl(acl), _) => acl.serve(stage, walk),
            (Self::Rewrite(rewrite), _) => rewrite.serve(stage, walk),
            (Self::Unread, _) => {
                let when = || format!("this `{}`, which could not be evaluated, applies", stage.plugin.name);
                walk.may_reply(stage.mark(), Reply::Unknown, &when);
                walk.pass(
                    stage.mark(),
                    "It could not be evaluated: a variable, metadata or an unseen line decides what it does.",
                )
            }
        }
    }
}
