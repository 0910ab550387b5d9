//! The clients that a view accepts, where its expressions ask about nothing else.

use super::stage::values;
use super::subnet::Subnet;
use crate::model::{Directive, Expression, Term};

/// A view with more networks than this is not compared with others.
const MAX_NETWORKS: usize = 64;

#[derive(PartialEq)]
pub enum Audience {
    Everyone,
    Clients(Vec<Subnet>),
    /// Whoever this text accepts.
    Other(String),
}

/// A value while an expression is read.
enum Operand<'t> {
    Client,
    Text(&'t str),
    Accepted(Audience),
}

impl Audience {
    pub fn of(view: &Directive) -> Self {
        let lines: Vec<String> =
            view.lines("expr").map(|line| values(&line[1..]).collect::<Vec<_>>().join(" ")).collect();
        let all = lines.iter().try_fold(Self::Everyone, |all, line| all.and(Self::read(line)?));
        all.unwrap_or_else(|| Self::Other(lines.join("\n")))
    }

    pub fn is_no_one(&self) -> bool {
        matches!(self, Self::Clients(networks) if networks.is_empty())
    }

    pub fn networks(&self) -> &[Subnet] {
        if let Self::Clients(networks) = self { networks } else { &[] }
    }

    /// Whether it accepts every query that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Everyone, _) => true,
            (Self::Clients(wide), Self::Clients(narrow)) => {
                narrow.iter().all(|it| wide.iter().any(|own| own.covers(*it)))
            }
            _ => self == other,
        }
    }

    fn read(text: &str) -> Option<Self> {
        let mut stack = Vec::new();
        for term in Expression::parse(text).terms.ok()? {
            let operand = match term {
                Term::Condition(true) => Operand::Accepted(Self::Everyone),
                Term::Text(quoted) => Operand::Text(&quoted[1..quoted.len() - 1]),
                Term::Call(function) if function.name == "client_ip" => Operand::Client,
                _ => Operand::Accepted(match (term, stack.pop()?, stack.pop()?) {
                    (Term::Call(function), Operand::Text(network), Operand::Client)
                        if function.name == "incidr" && network.contains('/') =>
                    {
                        Self::Clients(vec![Subnet::parse(network)?])
                    }
                    (Term::Operator("and" | "&&"), Operand::Accepted(right), Operand::Accepted(left)) => {
                        left.and(right)?
                    }
                    (Term::Operator("or" | "||"), Operand::Accepted(right), Operand::Accepted(left)) => {
                        left.or(right)?
                    }
                    _ => return None,
                }),
            };
            stack.push(operand);
        }
        if let Operand::Accepted(audience) = stack.pop()? { Some(audience) } else { None }
    }

    /// Two networks share nothing unless one lies inside the other.
    fn and(self, other: Self) -> Option<Self> {
        let (Self::Clients(left), Self::Clients(right)) = (&self, &other) else {
            return Some(if self == Self::Everyone { other } else { self });
        };
        let inside = |narrow: &[Subnet], wide: &[Subnet]| -> Vec<Subnet> {
            narrow.iter().copied().filter(|it| wide.iter().any(|other| other.covers(*it))).collect()
        };
        Self::Clients(inside(left, right)).or(Self::Clients(inside(right, left)))
    }

    fn or(self, other: Self) -> Option<Self> {
        let (Self::Clients(left), Self::Clients(right)) = (self, other) else { return Some(Self::Everyone) };
        (left.len() + right.len() <= MAX_NETWORKS).then(|| Self::Clients([left, right].concat()))
    }
}
