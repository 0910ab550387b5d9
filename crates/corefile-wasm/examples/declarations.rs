//! Prints the TypeScript declarations of the package's options and answers, and of every type in them.

#[path = "../src/argument.rs"]
mod argument;
#[allow(dead_code, reason = "only the types are wanted")]
#[path = "../src/options.rs"]
mod options;

use std::collections::BTreeMap;

use corefile_migrate::{CodeList, Explanation, Report, RouteComparison, cluster, image};
use options::{CheckOptions, ImageOptions, MigrateOptions, PlanOptions, RouteOptions};
use ts_rs::{Config, TS, TypeVisitor};

fn main() {
    let mut declarations = Declarations::default();
    declarations.visit::<(MigrateOptions, CheckOptions, ImageOptions, PlanOptions, RouteOptions)>();
    declarations.visit::<(Report, image::ImageReport, cluster::Plan, cluster::ReleaseInfo)>();
    declarations.visit::<(CodeList, Explanation, RouteComparison)>();
    println!("// Generated from the Rust types.");
    for declaration in declarations.by_name.values() {
        println!("\n{declaration}");
    }
}

#[derive(Default)]
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only named types have a path. The others are strings, lists and the like.
        if T::output_path().is_some() {
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            if let Some(earlier) = self.by_name.insert(T::ident(&self.config), declaration.clone()) {
                return assert_eq!(earlier, declaration, "two types share a name");
            }
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}
