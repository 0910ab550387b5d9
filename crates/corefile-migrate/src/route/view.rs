//! Evaluates the expressions of `view` for a query, as far as the query is known.

use std::cmp::Ordering;
use std::net::IpAddr;
use std::ops::RangeInclusive;

use super::budget::Budget;
use super::name::{Question, dotted};
use super::pattern::Pattern;
use super::stage::values;
use super::subnet::Subnet;
use crate::catalog::is_variable;
use crate::model::{Directive, Expression, Term};

/// What an expression can see.
pub struct Scene<'s> {
    pub question: &'s Question,
    pub server_address: Option<IpAddr>,
    pub server_port: Option<u16>,
    pub budget: &'s Budget,
}

/// None if that depends on something unknown, or if an expression is not understood.
pub fn accepts(view: &Directive, scene: &Scene) -> Option<bool> {
    let mut all = if view.incomplete { None } else { Some(true) };
    for line in view.lines("expr") {
        let text = values(&line[1..]).collect::<Vec<_>>().join(" ");
        let is_readable = scene.budget.spend(4 + text.len() / 4) && !is_variable(&text);
        all = and(all, if is_readable { evaluate(&text, scene) } else { None });
    }
    all
}

#[derive(Clone, PartialEq)]
enum Value {
    Text(String),
    Number(i64),
    Truth(bool),
    List(Vec<Value>),
    Range(RangeInclusive<i64>),
    Unknown,
}

fn evaluate(text: &str, scene: &Scene) -> Option<bool> {
    let mut stack = Vec::new();
    for term in Expression::parse(text).terms.ok()? {
        let mut operands = |count: usize| stack.split_off(stack.len().saturating_sub(count));
        let value = match term {
            Term::Text(quoted) => Some(Value::Text(unquoted(quoted))),
            Term::Number(number) => Some(Value::Number(number.into())),
            Term::Condition(truth) => Some(Value::Truth(truth)),
            Term::List(length) => Some(Value::List(operands(length))),
            Term::Call(function) => call(function.name, &operands(function.arguments.len()), scene),
            Term::Not => operands(1).first().and_then(Value::truth).map(|truth| Value::Truth(!truth)),
            Term::Operator(operator) => operate(operator, &operands(2), scene.budget),
        };
        stack.push(value.unwrap_or(Value::Unknown));
    }
    match stack.pop()? {
        Value::Unknown => None,
        result => Some(result == Value::Truth(true)),
    }
}

fn call(function: &str, arguments: &[Value], scene: &Scene) -> Option<Value> {
    use Value::{Number, Text, Truth};
    let question = scene.question;
    Some(match (function, arguments) {
        ("name", _) => Text(dotted(&question.name)),
        ("type", _) => Text(question.record_type.into()),
        ("class", _) => Text(question.class.into()),
        ("opcode", _) => Number(0),
        ("client_ip", _) => Text(question.client?.to_string()),
        ("server_ip", _) => Text(scene.server_address?.to_string()),
        ("server_port", _) => Text(scene.server_port?.to_string()),
        ("incidr", [Text(address), Text(network)]) if network.contains('/') => {
            Truth(Subnet::parse(network)?.holds(address.parse().ok()?))
        }
        ("len", [Text(text)]) if text.is_ascii() => Number(text.len() as i64),
        ("hasPrefix", [Text(text), Text(prefix)]) => Truth(text.starts_with(prefix)),
        ("hasSuffix", [Text(text), Text(suffix)]) => Truth(text.ends_with(suffix)),
        ("indexOf", [Text(text), Text(part)]) => Number(text.find(part).map_or(-1, |index| index as i64)),
        ("lower", [Text(text)]) if text.is_ascii() => Text(text.to_ascii_lowercase()),
        ("upper", [Text(text)]) if text.is_ascii() => Text(text.to_ascii_uppercase()),
        _ => return None,
    })
}

fn operate(operator: &str, operands: &[Value], budget: &Budget) -> Option<Value> {
    use Value::{List, Number, Range, Text, Truth, Unknown};
    let [left, right] = operands else { return None };
    Some(match (operator, left, right) {
        ("and" | "&&", ..) => Truth(and(left.truth(), right.truth())?),
        ("or" | "||", ..) => Truth(!and(left.truth().map(|it| !it), right.truth().map(|it| !it))?),
        (_, Unknown, _) | (_, _, Unknown) => return None,
        ("==", ..) => Truth(left == right),
        ("!=", ..) => Truth(left != right),
        ("in", _, List(members)) if members.contains(left) => Truth(true),
        ("in", _, List(members)) if !members.contains(&Unknown) => Truth(false),
        ("in", Number(number), Range(range)) => Truth(range.contains(number)),
        ("contains", Text(text), Text(part)) => Truth(text.contains(part)),
        ("startsWith", Text(text), Text(prefix)) => Truth(text.starts_with(prefix)),
        ("endsWith", Text(text), Text(suffix)) => Truth(text.ends_with(suffix)),
        ("matches", Text(text), Text(pattern)) => Truth(Pattern::new(pattern).matches(text, budget)?),
        ("+", Text(a), Text(b)) if budget.spend(a.len() / 64) => Text([&**a, b].concat()),
        ("+", Number(a), Number(b)) => Number(a.checked_add(*b)?),
        ("-", Number(a), Number(b)) => Number(a.checked_sub(*b)?),
        ("*", Number(a), Number(b)) => Number(a.checked_mul(*b)?),
        ("..", Number(first), Number(last)) => Range(*first..=*last),
        (_, Number(a), Number(b)) => Truth(is_ordered(operator, a.cmp(b))?),
        (_, Text(a), Text(b)) => Truth(is_ordered(operator, a.cmp(b))?),
        _ => return None,
    })
}

fn is_ordered(operator: &str, order: Ordering) -> Option<bool> {
    match operator {
        "<" => Some(order.is_lt()),
        "<=" => Some(order.is_le()),
        ">" => Some(order.is_gt()),
        ">=" => Some(order.is_ge()),
        _ => None,
    }
}

/// One false side settles it, even if the other is unknown.
fn and(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    match (left, right) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => left.and(right),
    }
}

/// An escape for a control character keeps its backslash: no name holds either.
fn unquoted(quoted: &str) -> String {
    let pieces = quoted[1..quoted.len() - 1].split("\\\\");
    pieces.map(|piece| piece.replace("\\'", "'").replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

impl Value {
    fn truth(&self) -> Option<bool> {
        if let Self::Truth(truth) = self { Some(*truth) } else { None }
    }
}
