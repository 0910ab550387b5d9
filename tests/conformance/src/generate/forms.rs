//! Spells a catalog pattern out as the forms that it allows. docs/catalog.md gives the notation.

use std::collections::BTreeMap;

/// One way to write a line: keywords, and slots such as `<int 1..>`.
pub type Form = Vec<String>;

/// Forms that between them use every alternative of `pattern`, on whichever release. The plainest is first.
pub fn forms(pattern: &str, shared: &BTreeMap<String, String>) -> Vec<Form> {
    let mut reader = Reader { rest: pattern, shared };
    reader.choice()
}

struct Reader<'a> {
    rest: &'a str,
    shared: &'a BTreeMap<String, String>,
}

impl<'a> Reader<'a> {
    /// Reads up to and including a closing bracket.
    fn choice(&mut self) -> Vec<Form> {
        let (mut forms, mut parts) = (Vec::new(), Vec::<Vec<Form>>::new());
        loop {
            match self.token() {
                "" | ")" | "]" => return [forms, sequence(&parts)].concat(),
                "|" => forms.extend(sequence(&std::mem::take(&mut parts))),
                "(" => parts.push(self.choice()),
                "[" => parts.push([vec![Form::new()], self.choice()].concat()),
                "..." => parts.push(vec![Form::new(), vec!["<word>".into()]]),
                // A repeat is among the near misses, as a word too many.
                "+" | ";" => {}
                gate if gate.starts_with('@') => {}
                word => parts.push(match word.strip_prefix('$') {
                    Some(name) => self::forms(&self.shared[name], self.shared),
                    None => vec![vec![word.into()]],
                }),
            }
        }
    }

    fn token(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let mut in_slot = false;
        let end = rest.find(|c: char| {
            in_slot = c == '<' || in_slot && c != '>';
            !in_slot && (c.is_whitespace() || "()[]|+;".contains(c))
        });
        let token;
        (token, self.rest) = rest.split_at(end.map_or(rest.len(), |end| end.max(1)));
        token
    }
}

/// The first form of every part, then each other form of one part at a time.
fn sequence(parts: &[Vec<Form>]) -> Vec<Form> {
    let plain: Vec<Form> = parts.iter().map(|part| part[0].clone()).collect();
    let mut forms = vec![plain.concat()];
    for (index, part) in parts.iter().enumerate() {
        for other in &part[1..] {
            forms.push([plain[..index].concat(), other.clone(), plain[index + 1..].concat()].concat());
        }
    }
    forms
}
