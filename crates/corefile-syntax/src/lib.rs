//! Reads a Corefile as CoreDNS does, and edits it without disturbing any other byte.
//!
//! This crate knows no plugin and no release. Any text yields a [`Tree`], with its syntax errors beside it.
//!
//! ```
//! use corefile_syntax::{Edit, Item, apply, parse};
//!
//! let text = ".:53 {\n    proxy . 192.0.2.1 # office\n}\n";
//! let tree = parse(text);
//! assert_eq!(tree.to_string(), text);
//!
//! let Item::Server(server) = &tree.items[0] else { panic!() };
//! let name = &tree.words[server.directives[0].start];
//! let edited = apply(text, &[Edit::new(name.span(), "forward")]).unwrap();
//! assert_eq!(edited, ".:53 {\n    forward . 192.0.2.1 # office\n}\n");
//! ```

mod braces;
mod edit;
mod error;
pub mod glob;
mod item;
mod lexer;
mod order;
mod parser;
mod position;
mod tree;
mod word;

pub use braces::brace_slips;
pub use edit::{Edit, InvalidEdit, apply};
pub use error::{ErrorKind, MAX_NESTING, SyntaxError};
pub use item::{Item, Server, Snippet};
pub use lexer::{Token, TokenKind, tokens};
#[doc(hidden)]
pub use order::Order;
pub use parser::{Parsed, directives, items, parse_directives};
pub use position::{Locator, Position};
pub use tree::{Tree, parse, parse_words};
pub use word::{Word, quote, words};
