//! Gathers the strings of generated tables in one place. Strewn among the tables' numbers, both compress worse.

use std::collections::HashMap;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

/// `code` with each string literal replaced by a constant slice of one static, which the result declares.
pub fn gathered(code: &str) -> Result<String, String> {
    let mut texts = Texts::default();
    let tables = texts.replace(code.parse().map_err(|error| format!("the generated code: {error}"))?);
    let Texts { words, sentences, links, .. } = texts;
    let gathered = quote! {
        static WORD_TEXT: &str = #words;
        static SENTENCE_TEXT: &str = #sentences;
        static LINK_TEXT: &str = #links;
        const fn part(text: &'static str, start: usize, length: usize) -> &'static str {
            text.split_at(start).1.split_at(length).0
        }
        #tables
    };
    Ok(gathered.to_string())
}

/// Like stands beside like.
#[derive(Default)]
struct Texts {
    words: String,
    sentences: String,
    links: String,
    starts: HashMap<String, usize>,
}

impl Texts {
    fn replace(&mut self, code: TokenStream) -> TokenStream {
        let replace_one = |token| match token {
            TokenTree::Group(group) => {
                TokenTree::from(Group::new(group.delimiter(), self.replace(group.stream()))).into()
            }
            TokenTree::Literal(literal) => match syn::Lit::new(literal.clone()) {
                syn::Lit::Str(text) => self.add(text.value()),
                _ => quote!(#literal),
            },
            other => other.into(),
        };
        code.into_iter().map(replace_one).collect()
    }

    fn add(&mut self, text: String) -> TokenStream {
        let (name, all) = match text.as_str() {
            "" => return quote!(""),
            link if link.starts_with("https://") => (quote!(LINK_TEXT), &mut self.links),
            sentence if sentence.contains(' ') => (quote!(SENTENCE_TEXT), &mut self.sentences),
            _ => (quote!(WORD_TEXT), &mut self.words),
        };
        let length = text.len();
        let start = *self.starts.entry(text).or_insert_with_key(|text| {
            all.push_str(text);
            all.len() - length
        });
        quote!(part(#name, #start, #length))
    }
}
