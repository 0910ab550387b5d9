//! Says what is wrong with an expression of `view`, or that it was not checked.

use corefile_syntax::Word;

use super::problem::{Effect, Problem};
use crate::catalog::{Code, Function};
use crate::model::{Expression, Stop};

/// The problems of the expression that follows the word `at`.
pub fn problems<'a>(at: &'a Word<'a>, text: &str) -> Vec<Problem<'a>> {
    let Expression { terms, newer_function } = Expression::parse(text);
    let problem = |effect, message| Problem::new(at, effect, Code::InvalidExpression, message);
    let mut problems = Vec::new();
    if let Some(Function { name, releases, evidence, .. }) = newer_function {
        let message = format!("Expressions can call `{name}` on {releases}. Use an operator instead.");
        problems.push(problem(Effect::Refused, message).on(!*releases, evidence));
    }
    problems.extend(terms.err().map(|stop| match stop {
        Stop::Refused(message) => problem(Effect::Refused, message),
        Stop::UnknownFunction(name) => problem(
            Effect::Unknown,
            format!("CoreDNS has no function `{name}`. It starts only if its expression library has."),
        ),
        Stop::NotUnderstood => problem(
            Effect::Unknown,
            "This expression goes beyond comparisons, logic and CoreDNS's functions, and was not checked.".into(),
        ),
    }));
    problems
}
