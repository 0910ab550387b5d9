//! `route` on the cases in cases.toml. Its agreement with real releases is tested in tests/conformance.

use std::collections::BTreeMap;

use corefile_migrate::{Error, File, Options, Query, Route, RouteOutcome, compare_routes, route};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    case: Vec<Case>,
}

/// A comparison if it has `from`. Its queries' values are then those of the route after the migration.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Case {
    name: String,
    from: Option<String>,
    release: String,
    accept: Vec<String>,
    files: BTreeMap<String, String>,
    input: String,
    query: Vec<Asked>,
}

/// A value that is left out is not compared.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Asked {
    /// `NAME [TYPE]`
    ask: String,
    port: Option<u16>,
    client: Option<String>,
    server: Option<String>,
    /// `ZONE:PORT@LINE`, or `none`.
    block: Option<String>,
    /// The plugins on the way.
    steps: Option<String>,
    /// Each as [`summary`] gives it.
    outcomes: Option<Vec<String>>,
    /// Words in a step or an outcome.
    says: Option<String>,
    same: Option<bool>,
    error: Option<String>,
}

#[test]
fn every_query_takes_its_expected_route() {
    let cases: Cases = toml::from_str(include_str!("cases.toml")).unwrap();
    let mut faults = Vec::new();
    for case in &cases.case {
        assert!(!case.query.is_empty(), "{} asks nothing", case.name);
        for asked in &case.query {
            faults.extend(faults_of(case, asked).iter().map(|fault| format!("{}, {}: {fault}", case.name, asked.ask)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_trace_through_very_many_views_stays_short() {
    let view = |n: usize| format!(". {{\nview v{n} {{\nexpr client_ip() == '10.0.0.{n}'\n}}\nwhoami\n}}\n");
    let text = (0..5000).map(view).collect::<String>();
    let outcomes = route(&text, &Options::on("1.14.7"), &Query::new("a").unwrap()).unwrap().outcomes;
    assert_eq!((outcomes.len(), outcomes[0].rcode.as_deref()), (102, Some("REFUSED")));
    assert!(outcomes[101].when.as_ref().unwrap().contains("too many to list"));
}

fn faults_of(case: &Case, asked: &Asked) -> Vec<String> {
    let (route, same) = match (run(case, asked), &asked.error) {
        (Ok(answer), None) => answer,
        (Err(error), Some(expected)) if error.to_string().contains(expected) => return Vec::new(),
        (result, _) => return vec![format!("expected the error {:?}, got {:?}", asked.error, result.err())],
    };
    let mut faults = Vec::new();
    let mut compare = |what: &str, expected: Option<String>, actual: String| {
        if let Some(expected) = expected.filter(|expected| *expected != actual) {
            faults.push(format!("{what} should be `{expected}`, but is `{actual}`"));
        }
    };
    let block = route.block.as_ref().map(|block| format!("{}:{}@{}", block.zone, block.port, block.line));
    compare("block", asked.block.clone(), block.unwrap_or("none".into()));
    compare("steps", asked.steps.clone(), route.steps.iter().map(|step| &*step.plugin).collect::<Vec<_>>().join(" "));
    let outcomes: Vec<String> = route.outcomes.iter().map(|outcome| summary(outcome, &route)).collect();
    compare("outcomes", asked.outcomes.as_ref().map(|list| list.join(" | ")), outcomes.join(" | "));
    compare("same", asked.same.map(|same| same.to_string()), same.map_or(String::new(), |same| same.to_string()));
    let said: String =
        route.steps.iter().map(|it| &*it.message).chain(route.outcomes.iter().map(|it| &*it.message)).collect();
    compare("what it says", asked.says.clone().filter(|words| !said.contains(words)), said);
    faults
}

fn run(case: &Case, asked: &Asked) -> Result<(Route, Option<bool>), Error> {
    let (name, record_type) = asked.ask.split_once(' ').unwrap_or((&asked.ask, "A"));
    let mut query = Query::new(name)?.with_type(record_type)?;
    if let Some(port) = asked.port {
        query = query.with_port(port);
    }
    if let Some(client) = &asked.client {
        query = query.with_client(client)?;
    }
    if let Some(server) = &asked.server {
        query = query.with_server(server)?;
    }
    let mut options = Options::on(&case.release);
    (options.from, options.accept) = (case.from.clone(), case.accept.clone());
    options.files = case.files.iter().map(|(name, text)| File::new(name, text)).collect();
    match case.from {
        Some(_) => compare_routes(&case.input, &options, &query).map(|both| (both.after, Some(both.same))),
        None => route(&case.input, &options, &query).map(|route| (route, None)),
    }
}

/// `[PLUGIN@[FILE:]LINE] [UPSTREAM...] [RCODE] [dropped] [as NAME] [if CONDITION]`
fn summary(outcome: &RouteOutcome, route: &Route) -> String {
    let file = outcome.file.as_ref().map(|file| format!("{file}:")).unwrap_or_default();
    let mut words =
        Vec::from_iter(outcome.plugin.as_ref().map(|name| format!("{name}@{file}{}", outcome.line.unwrap())));
    words.extend(outcome.upstreams.iter().chain(&outcome.rcode).cloned());
    words.extend(outcome.dropped.then(|| "dropped".into()));
    words.extend((outcome.name != route.name).then(|| format!("as {}", outcome.name)));
    words.extend(outcome.when.as_ref().map(|when| format!("if {when}")));
    words.join(" ")
}
