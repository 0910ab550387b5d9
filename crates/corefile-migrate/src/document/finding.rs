//! Makes findings at some bytes of a layer.

use std::borrow::Cow;
use std::ops::Range;

use crate::catalog::Code;
use crate::finding::{Finding, Severity};

pub fn finding_at(
    code: Code,
    severity: Severity,
    span: Range<usize>,
    message: impl Into<Cow<'static, str>>,
) -> Finding {
    Finding { span: Some(span), ..Finding::unplaced(code, severity, message) }
}

pub fn warning(code: Code, span: Range<usize>, message: impl Into<Cow<'static, str>>) -> Finding {
    finding_at(code, Severity::Warning, span, message)
}
