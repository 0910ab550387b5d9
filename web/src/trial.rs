//! The query that the user tries on the file.

use std::rc::Rc;

use corefile_migrate::{Error, Query, Route, RouteComparison, compare_routes, suggested_queries};

use crate::analysis::Analysis;
use crate::work::FileIndex;

const MAX_SUGGESTED: usize = 8;

#[derive(Clone, Default)]
pub struct Trial {
    pub name: String,
    /// Empty for A.
    pub record_type: String,
    /// A query that the report gave, with its port and its client. Typing replaces it.
    given: Option<Rc<Query>>,
    /// Made only while it is on show. While the user types in the file, it is that of the last pause.
    pub result: Option<Rc<Tried>>,
}

pub struct Tried {
    pub suggested: Vec<Query>,
    /// None until there is a name.
    pub compared: Option<Result<RouteComparison, Error>>,
}

impl Trial {
    pub(crate) fn of(query: Rc<Query>) -> Self {
        Self { name: query.name().into(), record_type: query.record_type().into(), given: Some(query), result: None }
    }

    pub(crate) fn type_name(&mut self, name: String) {
        (self.name, self.given, self.result) = (name, None, None);
    }

    pub(crate) fn pick_type(&mut self, record_type: String) {
        (self.record_type, self.given, self.result) = (record_type, None, None);
    }

    pub fn record_type(&self) -> &str {
        if self.record_type.is_empty() { "A" } else { &self.record_type }
    }

    pub(crate) fn run(&self, text: &str, analysis: &Analysis) -> Tried {
        let source = analysis.report.from.unwrap_or(analysis.report.to);
        Tried {
            suggested: suggested_queries(text, &analysis.settled.options, source, MAX_SUGGESTED),
            compared: (!self.name.trim().is_empty()).then(|| self.compare(text, analysis)),
        }
    }

    pub fn compare(&self, text: &str, analysis: &Analysis) -> Result<RouteComparison, Error> {
        let query = match &self.given {
            Some(query) => Query::clone(query),
            None => Query::new(&self.name)?.with_type(self.record_type())?,
        };
        compare_routes(text, &analysis.settled.options, &query)
    }
}

/// Whether one picture serves for both releases.
pub fn is_one_way(RouteComparison { before, after, same, .. }: &RouteComparison) -> bool {
    let plugins = |route: &Route| route.steps.iter().map(|step| step.plugin.clone()).collect::<Vec<_>>();
    *same && plugins(before) == plugins(after)
}

/// The line of the user's file that a line of the migrated one stands for.
pub fn given_line(analysis: &Analysis, file: FileIndex, migrated: u32) -> u32 {
    let Some(document) = analysis.documents.iter().find(|document| document.file == file) else { return migrated };
    let index = migrated as usize - 1;
    let Some(change) = document.diff.changes.iter().rfind(|change| change.new.start <= index) else { return migrated };
    let old = match index.checked_sub(change.new.end) {
        Some(past) => change.old.end + past,
        None => (change.old.start + index - change.new.start).min(change.old.end.saturating_sub(1)),
    };
    old as u32 + 1
}
