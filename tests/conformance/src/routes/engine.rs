//! The one place where the routes runner calls the engine.

use anyhow::Result;
use corefile_migrate::Options;

use super::judge::Outcome;
use super::recording::{Query, Run};

/// What `route` predicts, as read from its JSON.
pub fn outcomes(run: &Run, query: &Query) -> Result<Vec<Outcome>> {
    let query = corefile_migrate::Query::new(&query.name)?
        .with_type(&query.kind)?
        .with_port(query.port)
        .with_client(&query.client)?;
    let route = corefile_migrate::route(&run.corefile, &Options::on(&run.release), &query)?;
    Ok(serde_json::from_value(serde_json::to_value(route)?["outcomes"].take())?)
}
