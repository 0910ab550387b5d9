//! Zones and expressions that no real name can match, because CoreDNS reads them otherwise than they were meant.

use corefile_syntax::{Edit, Word};

use crate::catalog::Code;
use crate::model::{Directive, Expression, Line, Term};
use crate::rewrite::context::Context;
use crate::rewrite::repair::{Reason, Repair};
use crate::route::{BlockId, Handler, Pattern, lacks_final_dot};

/// Only `hosts` knows wildcards. Everywhere else `*` is a label like any other.
pub fn literal_wildcards<'c>(cx: &Context<'c, '_>, block: BlockId) -> Vec<Repair<'c>> {
    let chain = cx.router().chain(block);
    let warn = |word: &'c Word<'c>, remedy: &str| {
        let message =
            format!("The `*` in `{}` is no wildcard here: it matches only a label that is `*`. {remedy}", word.value);
        Repair::advice(word, Reason::new(Code::WildcardLiteral, message))
    };
    let as_zone = "A zone holds every name under it, so delete the `*.`.";
    let keys = chain.server.keys().filter(|key| chain.zones.has_vain_wildcard(key.zone));
    let mut repairs: Vec<Repair> = keys.map(|key| warn(key.word, as_zone)).collect();
    for link in chain.links.iter().filter(|link| !link.stage.directive.is_copy) {
        let args = link.stage.directive.args().iter();
        if let Handler::Rewrite(rewrite) = &link.handler {
            let is_literal =
                rewrite.name_rule().is_some_and(|rule| !rule.is_regex() && rule.names.sample().starts_with("*."));
            let word = link.stage.directive.words.iter().find(|word| is_literal && word.value.starts_with("*."));
            repairs.extend(word.map(|word| warn(word, "Use a `suffix` or a `regex` rule.")));
        } else if link.stage.zones.has_wildcard() && cx.router().may_spend(args.len()) {
            repairs.extend(
                args.filter(|word| link.stage.zones.has_vain_wildcard(&word.value)).map(|word| warn(word, as_zone)),
            );
        }
    }
    repairs
}

/// A query's name ends in a dot, which an expression that is anchored at its end must allow for.
pub fn missing_final_dots<'c>(cx: &Context<'c, '_>, block: BlockId) -> Vec<Repair<'c>> {
    let mut repairs = Vec::new();
    for link in cx.router().chain(block).links.iter().filter(|link| !link.stage.directive.is_copy) {
        let (directive, patterns) = (link.stage.directive, link.handler.patterns());
        let is_vain = |pattern: &&Pattern| lacks_final_dot(pattern.text) && cx.router().may_spend(patterns.len() / 8);
        for pattern in patterns.iter().filter(is_vain) {
            // The pattern borrows its text from the word.
            let mut words = directive.args().iter().chain(directive.options.iter().copied().flatten());
            let word = words.find(|word| std::ptr::eq(&*word.value, pattern.text));
            repairs.extend(word.map(|word| anchored(cx, directive, word)));
        }
        if link.stage.plugin.name == "view" {
            repairs.extend(directive.lines("expr").filter_map(compared_name));
        }
    }
    repairs
}

fn anchored<'c>(cx: &Context, directive: &'c Directive<'c>, word: &'c Word<'c>) -> Repair<'c> {
    let message =
        format!("`{}` matches no name, because a query's name ends in a dot. End it with `\\.$`.", word.value);
    let anchor = cx.layout(word).written(word).rfind('$').map(|offset| word.span().start + offset);
    let edits = anchor.map(|anchor| vec![Edit::insert(anchor, "\\.")]);
    Repair::advice(word, Reason::new(Code::FinalDotMissing, message)).offering(edits, directive.name())
}

fn compared_name<'c>(line: Line<'c>) -> Option<Repair<'c>> {
    let text = line[1..].iter().map(|word| &*word.value).collect::<Vec<_>>().join(" ");
    let terms = Expression::parse(&text).terms.ok()?;
    let undotted = terms.windows(3).find_map(|terms| match terms {
        [Term::Call(function), Term::Text(quoted), Term::Operator(operator)] if function.name == "name" => {
            let value = &quoted[1..quoted.len() - 1];
            let is_vain = match *operator {
                "==" | "endsWith" => value.ends_with(|c: char| c.is_ascii_alphanumeric()),
                "matches" => lacks_final_dot(value),
                _ => false,
            };
            is_vain.then_some(*quoted)
        }
        _ => None,
    })?;
    let message = format!("`{undotted}` matches no name, because `name()` ends in a dot. Add that dot.");
    Some(Repair::advice(&line[0], Reason::new(Code::FinalDotMissing, message).about("view", Some("expr"))))
}
