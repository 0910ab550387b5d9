//! The one place where the routes runner calls the engine.

use anyhow::Result;
use corefile_migrate::Options;

use super::judge::Outcome;
use super::recording::{Query, Run};

/// What `route` predicts, as read from its JSON.
pub fn outcomes(run: &Run, query: &Query) -> Result<Vec<Outcome>> {
    let route = corefile_migrate::route(&run.corefile, &Options::on(&run.release), &self::query(query)?)?;
    Ok(serde_json::from_value(serde_json::to_value(route)?["outcomes"].take())?)
}

pub fn query(Query { name, kind, port, client }: &Query) -> Result<corefile_migrate::Query> {
    Ok(corefile_migrate::Query::new(name)?.with_type(kind)?.with_port(*port).with_client(client)?)
}
