//! The checks of Go's integers, regular expressions and templates that can be made without a false alarm.

mod integer;
mod regex;
mod scan;
mod template;

pub use integer::Integer;
pub use regex::{MAX_REGEX_BYTES, placeholders, regex_groups};
pub use template::{Feature, is_template, template_uses};
