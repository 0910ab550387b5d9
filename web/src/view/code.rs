//! One line of a file, coloured, with its changed words marked.

use std::ops::Range;

use yew::prelude::*;

use crate::text::clip;
use crate::text::diff::Lines;
use crate::text::highlight::highlight;

/// Enough for a Corefile that is held in one JSON string.
const MAX_LINE_BYTES: usize = 8000;

/// `marks` are bytes of the whole text, in order.
pub fn line(lines: &Lines, index: usize, marks: &[Range<usize>]) -> Html {
    let whole = lines.line(index).trim_end_matches(['\r', '\n']);
    let (text, start) = (clip(whole, MAX_LINE_BYTES), lines.start(index));
    let marks = marks[marks.partition_point(|mark| mark.start < start)..].iter();
    let marks = marks.map(|mark| mark.start - start..mark.end - start).take_while(|mark| mark.end <= text.len());
    let (mut marks, mut colours) = (marks.peekable(), highlight(text).peekable());

    let mut parts = Vec::new();
    let mut at = 0;
    while at < text.len() {
        marks.next_if(|mark| mark.end <= at);
        colours.next_if(|(span, _)| span.end <= at);
        let edge = |span: &Range<usize>| if span.start > at { span.start } else { span.end };
        let (mark, colour) = (marks.peek(), colours.peek());
        let end = mark.map_or(text.len(), edge).min(colour.map_or(text.len(), |(span, _)| edge(span)));
        let part = &text[at..end];
        parts.push(match colour.filter(|(span, _)| span.start <= at) {
            _ if mark.is_some_and(|mark| mark.start <= at) => html! { <mark>{part}</mark> },
            Some(&(_, class)) => html! { <span {class}>{part}</span> },
            None => part.into(),
        });
        at = end;
    }
    parts.extend((text.len() < whole.len()).then(|| " … (the line goes on)".into()));
    parts.into_iter().collect()
}
