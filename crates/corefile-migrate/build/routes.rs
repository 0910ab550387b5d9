//! Compiles catalog/routes: the order of the plugins, and the role of each.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::context::{Context, Evidence, set_code, slice};
use crate::files::read_toml;

/// `plugins` are the stock plugins with their releases, in the order of their table.
pub fn code(catalog: &Path, plugins: &[(&str, u128)], context: &mut Context) -> Result<String, String> {
    let orders: OrderFile = read_toml(&catalog.join("routes/order.toml"))?;
    let orders = orders.code(plugins, context).map_err(|error| format!("order.toml: {error}"))?;
    let roles: BTreeMap<String, Role> = read_toml(&catalog.join("routes/roles.toml"))?;
    let is_stock = |name: &&String| plugins.iter().any(|(plugin, _)| plugin == name);
    let named = roles.keys().chain(roles.values().flat_map(|role| &role.uses));
    if let Some(stray) = named.into_iter().find(|name| !is_stock(name)) {
        return Err(format!("roles.toml: `{stray}` is no plugin"));
    }
    let roles = slice(plugins, |(name, _)| {
        let role = roles.get(*name).ok_or_else(|| format!("roles.toml: `{name}` has no role"))?;
        role.code(context).map_err(|error| format!("roles.toml: {name}: {error}"))
    })?;
    Ok(format!("static ORDERS: &[PluginOrder] = {orders};\nstatic ROLES: &[Role] = {roles};\n"))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OrderFile {
    order: Vec<Order>,
    evidence: Evidence,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    releases: String,
    plugins: String,
}

impl OrderFile {
    fn code(&self, plugins: &[(&str, u128)], context: &mut Context) -> Result<String, String> {
        let mut covered = 0;
        let orders = slice(&self.order, |order| {
            let releases = context.set(&order.releases)?;
            if covered & releases != 0 {
                return Err(format!("{} overlaps an earlier order", order.releases));
            }
            covered |= releases;
            let listed: Vec<&str> = order.plugins.split_whitespace().collect();
            if let Some(stray) = listed.iter().find(|name| plugins.iter().all(|(plugin, _)| plugin != *name)) {
                return Err(format!("`{stray}` is no plugin"));
            }
            let ranks = slice(plugins, |(name, own)| match listed.iter().position(|listed| listed == name) {
                None if own & releases != 0 => Err(format!("{} lacks `{name}`", order.releases)),
                rank => Ok(rank.unwrap_or(listed.len()).to_string()),
            })?;
            Ok(format!("PluginOrder{{releases:{},ranks:{ranks}}}", set_code(releases)))
        })?;
        context.evidence(&self.evidence)?;
        if covered != context.set("..")? {
            return Err("some release has no order".into());
        }
        Ok(orders)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Role {
    acts: Acts,
    #[serde(default)]
    zones: ZoneArguments,
    #[serde(default)]
    own_zones: Vec<String>,
    #[serde(default)]
    types: Vec<String>,
    #[serde(default)]
    only_apex: bool,
    prefix: Option<Prefix>,
    only_with: Option<String>,
    #[serde(default)]
    repeats: Choice,
    #[serde(default)]
    source: String,
    #[serde(default)]
    when: String,
    says: Option<String>,
    passes_when: Option<PassesWhen>,
    refuses_other_zones: Option<String>,
    refuses_after_passing: Option<String>,
    refuses_transfers: Option<String>,
    #[serde(default)]
    renames: bool,
    uses: Option<String>,
    #[serde(default)]
    evidence: Evidence,
}

#[derive(Deserialize, Debug, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
enum Acts {
    Never,
    Passes,
    Answers,
    MayAnswer,
    MayRefuse,
    Forwards,
    Lists,
    Generates,
    GeneratesUnseen,
    Filters,
    Rewrites,
}

#[derive(Deserialize, Debug, Default)]
#[serde(rename_all = "kebab-case")]
enum ZoneArguments {
    #[default]
    None,
    All,
    First,
    AfterFile,
    AfterType,
    BeforeColon,
    AfterColon,
}

#[derive(Deserialize, Debug, Default)]
#[serde(rename_all = "kebab-case")]
enum Choice {
    #[default]
    InOrder,
    Longest,
    Merged,
    First,
    Last,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Prefix {
    text: String,
    option: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PassesWhen {
    releases: String,
    when: String,
}

impl Role {
    fn code(&self, context: &mut Context) -> Result<String, String> {
        let Self { acts, zones, own_zones, types, only_apex, only_with, repeats, source, says, renames, uses, .. } =
            self;
        let when = self.passes_when.as_ref().map_or(&self.when, |passes| &passes.when);
        let answers = matches!(acts, Acts::Answers | Acts::MayAnswer | Acts::Lists | Acts::Generates);
        if answers && source.is_empty() {
            return Err("it answers, so it needs a `source`".into());
        }
        if matches!(acts, Acts::MayAnswer | Acts::MayRefuse) && when.is_empty() {
            return Err("it needs `when`".into());
        }
        let prefix =
            self.prefix.as_ref().map(|Prefix { text, option }| format!("Prefix{{text:{text:?},option:{option:?}}}"));
        let code = format!(
            "Role{{acts:Acts::{acts:?},zones:ZoneArguments::{zones:?},own_zones:&{own_zones:?},types:&{types:?},\
             only_apex:{only_apex},prefix:{},only_with:{only_with:?},repeats:Choice::{repeats:?},source:{source:?},\
             when:{when:?},says:{says:?},passes_on:{},refuses_other_zones:{},refuses_after_passing:{},\
             refuses_transfers:{},renames:{renames},uses:{uses:?}}}",
            prefix.map_or("None".into(), |prefix| format!("Some({prefix})")),
            context.set_code(&self.passes_when.as_ref().map(|passes| passes.releases.clone()))?,
            context.set_code(&self.refuses_other_zones)?,
            context.set_code(&self.refuses_after_passing)?,
            context.set_code(&self.refuses_transfers)?,
        );
        context.evidence(&self.evidence)?;
        Ok(code)
    }
}
