//! Prints the TypeScript module that the package's `explain` loads: every code with its prose.

use corefile_migrate::{Code, ExplainedCode, SCHEMA};

fn main() -> serde_json::Result<()> {
    let codes: Vec<ExplainedCode> = Code::ALL.iter().map(|&code| code.into()).collect();
    println!("// Generated from the catalog.\n");
    println!("import type {{ ExplainedCode }} from \"./types.js\";\n");
    println!("export const schema = {SCHEMA};");
    println!("export const codes: ExplainedCode[] = {};", serde_json::to_string_pretty(&codes)?);
    Ok(())
}
