//! Links the library into the wasm module. The scripts in `ts/` start it by calling `mount`.

use corefile_web as _;

fn main() {}
