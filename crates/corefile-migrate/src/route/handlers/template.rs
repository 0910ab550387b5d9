//! `template`: a class, a type and expressions, and a reply made up from them.

use crate::catalog::{facts, is_variable, record_type};
use crate::model::Directive;
use crate::route::path::Reply;
use crate::route::pattern::Pattern;
use crate::route::stage::{Stage, values};
use crate::route::walk::{Flow, Walk};

pub struct Template<'m> {
    class: &'m str,
    pub record_type: &'static str,
    /// Without any, every name matches.
    pub patterns: Vec<Pattern<'m>>,
    rcode: &'m str,
    has_answer: bool,
    /// It has `expr` lines, which are not evaluated.
    has_conditions: bool,
}

impl<'m> Template<'m> {
    pub fn read(directive: &'m Directive<'m>) -> Option<Self> {
        let [class, of_type, ..] = directive.args() else { return None };
        let rcode = directive.lines("rcode").next_back().and_then(|line| line.get(1)).map_or("NOERROR", |it| &it.value);
        if directive.incomplete || is_variable(&class.value) || is_variable(rcode) {
            return None;
        }
        Some(Self {
            class: &class.value,
            record_type: record_type(&of_type.value)?,
            patterns: directive.lines("match").flat_map(|line| values(&line[1..])).map(Pattern::new).collect(),
            rcode,
            has_answer: directive.lines("answer").next().is_some(),
            has_conditions: directive.lines("expr").next().is_some(),
        })
    }

    pub fn serve(&self, stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        let at = stage.mark();
        if !self.takes_class(walk.question.class) || !fits(self.record_type, walk.question.record_type) {
            walk.say(at, &|| format!("It takes only queries for {} {}.", self.class, self.record_type));
            return Flow::NextLine;
        }
        walk.mark(at);
        if self.patterns.is_empty() {
            walk.tell(at, "The name is in its zones, and it has no `match` to narrow them.");
            return self.serve_match(stage, walk);
        }
        walk.budget.spend(self.patterns.len());
        for pattern in &self.patterns {
            match pattern.matches(walk.dotted_name(), walk.budget) {
                Some(false) => {}
                Some(true) => {
                    walk.say(at, &|| format!("The name matches `{}`.", pattern.text));
                    return self.serve_match(stage, walk);
                }
                None => {
                    walk.say(at, &|| format!("The expression `{}` could not be evaluated.", pattern.text));
                    walk.may_reply(at, self.reply(stage), &|| format!("the name matches `{}`", pattern.text));
                }
            }
        }
        if stage.falls_through(&walk.question.name) {
            return walk.pass(at, "No expression matches the name, and it falls through.");
        }
        walk.tell(at, "No expression matches the name, and it does not fall through.");
        stage.miss(&facts::TEMPLATE_MISS_REPLIES, walk)
    }

    fn serve_match(&self, stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        let at = stage.mark();
        if !self.has_conditions {
            return walk.reply(at, self.reply(stage));
        }
        walk.may_reply(at, self.reply(stage), &|| "every `expr` of the template holds".into());
        if stage.falls_through(&walk.question.name) {
            return walk.pass(at, "If an `expr` does not hold, it falls through.");
        }
        stage.miss(&facts::TEMPLATE_MISS_REPLIES, walk)
    }

    pub fn takes_class(&self, class: &str) -> bool {
        fits(self.class, class)
    }

    pub fn gives_records(&self) -> bool {
        self.rcode == "NOERROR" && self.has_answer
    }

    fn reply(&self, stage: &Stage<'m>) -> Reply<'m> {
        match self.rcode {
            _ if self.gives_records() => stage.records(),
            "NOERROR" => Reply::Empty,
            "NOTIMPL" => Reply::Code("NOTIMP"),
            code => Reply::Code(code),
        }
    }
}

fn fits(own: &str, asked: &str) -> bool {
    own == asked || own == "ANY" || asked == "ANY"
}
