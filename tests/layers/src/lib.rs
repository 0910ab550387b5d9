//! Reads which modules of a crate use which. It reads tokens, not a syntax tree, so paths inside macros count too.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path from the crate's root, such as `["check", "stream"]`.
pub type Module = Vec<String>;

#[derive(Default)]
pub struct Crate {
    /// Each module, with every path that its code names.
    paths: BTreeMap<Module, Vec<Vec<String>>>,
}

impl Crate {
    /// `root` is a lib.rs or a main.rs.
    pub fn read(root: &Path) -> Self {
        let mut read = Self::default();
        read.file(root, &Module::new(), root.parent().expect("a file is in a folder"));
        read
    }

    /// Each module, with each other one that it names.
    pub fn uses(&self) -> BTreeSet<(Module, Module)> {
        let of = |(user, paths): (&Module, &Vec<Vec<String>>)| {
            paths.iter().filter_map(|path| Some((user.clone(), self.resolve(user, path)?))).collect::<Vec<_>>()
        };
        self.paths.iter().flat_map(of).filter(|(user, used)| user != used).collect()
    }

    /// The uses that are part of a cycle, as `a::x -> b::y`.
    ///
    /// A module is judged together with the modules inside it, so `a::x -> b::y` and `b::z -> a::w` are a cycle too.
    pub fn cycles(&self) -> Vec<String> {
        let uses = self.uses();
        let steps: BTreeSet<(Node, Node)> = uses.iter().map(|(user, used)| as_siblings(user, used)).collect();
        let is_in_cycle = |(user, used): &&(Module, Module)| {
            let (from, to) = as_siblings(user, used);
            reaches(&steps, to, from)
        };
        uses.iter().filter(is_in_cycle).map(|(user, used)| format!("{} -> {}", name(user), name(used))).collect()
    }

    fn file(&mut self, file: &Path, module: &Module, folder: &Path) {
        let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let tokens = text.parse().unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        self.tokens(tokens, module, folder);
    }

    /// `folder` holds the files of the module's children.
    fn tokens(&mut self, tokens: TokenStream, module: &Module, folder: &Path) {
        self.paths.entry(module.clone()).or_default();
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let (mut rest, mut named_file) = (&tokens[..], None);
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (TokenTree::Ident(keyword), [TokenTree::Ident(name), body, after @ ..]) if keyword == "mod" => {
                    let child = [module.clone(), vec![name.to_string()]].concat();
                    let inner = folder.join(name.to_string());
                    if let TokenTree::Group(body) = body {
                        self.tokens(body.stream(), &child, &inner);
                    } else {
                        let usual = if inner.join("mod.rs").exists() {
                            inner.join("mod.rs")
                        } else {
                            inner.with_extension("rs")
                        };
                        self.file(&named_file.take().map_or(usual, |file| folder.join(file)), &child, &inner);
                    }
                    after
                }
                // `pub(super)` uses nothing.
                (TokenTree::Ident(keyword), [TokenTree::Group(_), after @ ..]) if keyword == "pub" => after,
                (TokenTree::Ident(_), _) if after_colons(after).is_some() => {
                    let (paths, after) = read_path(rest);
                    self.paths.entry(module.clone()).or_default().extend(paths);
                    after
                }
                (TokenTree::Group(group), _) => {
                    named_file = path_attribute(group.stream()).or(named_file);
                    self.tokens(group.stream(), module, folder);
                    after
                }
                _ => after,
            };
        }
    }

    /// The innermost module that `path` names, or none if it leads out of the crate.
    fn resolve(&self, user: &Module, path: &[String]) -> Option<Module> {
        let mut module = user.clone();
        for (index, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ => {
                    module.push(segment.clone());
                    if !self.paths.contains_key(&module) {
                        module.pop();
                        return (index > 0).then_some(module);
                    }
                }
            }
        }
        Some(module)
    }
}

/// The paths that start at the first token, and the tokens after them. Braces give several, as in `a::{b, c::d}`.
fn read_path(tokens: &[TokenTree]) -> (Vec<Vec<String>>, &[TokenTree]) {
    match tokens {
        [TokenTree::Ident(segment), after @ ..] => {
            let (tails, after) = after_colons(after).map_or((vec![Vec::new()], after), read_path);
            (tails.into_iter().map(|tail| [vec![segment.to_string()], tail].concat()).collect(), after)
        }
        [TokenTree::Group(group), after @ ..] if group.delimiter() == Delimiter::Brace => {
            let inside: Vec<TokenTree> = group.stream().into_iter().collect();
            let members = inside.split(|token| is_sign(token, ',')).filter(|member| !member.is_empty());
            (members.flat_map(|member| read_path(member).0).collect(), after)
        }
        _ => (vec![Vec::new()], tokens),
    }
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [first, second, after @ ..] if is_sign(first, ':') && is_sign(second, ':') => Some(after),
        _ => None,
    }
}

/// The file that the inside of a `#[path = "…"]` names.
fn path_attribute(inside: TokenStream) -> Option<String> {
    Some(inside.to_string().strip_prefix("path = \"")?.strip_suffix('"')?.into())
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}

/// One child of `parent` with all that is inside it, or without a `child` the parent's own file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node<'a> {
    parent: &'a [String],
    child: Option<&'a String>,
}

/// Both modules as seen from the nearest one that holds them.
fn as_siblings<'a>(one: &'a Module, other: &'a Module) -> (Node<'a>, Node<'a>) {
    let shared = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    let node = |module: &'a Module| Node { parent: &module[..shared], child: module.get(shared) };
    (node(one), node(other))
}

fn reaches(steps: &BTreeSet<(Node, Node)>, start: Node, goal: Node) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(node) = waiting.pop() {
        if seen.insert(node) {
            waiting.extend(steps.iter().filter(|(from, _)| *from == node).map(|(_, to)| *to));
        }
    }
    seen.contains(&goal)
}

pub fn name(module: &Module) -> String {
    if module.is_empty() { "crate".into() } else { module.join("::") }
}
