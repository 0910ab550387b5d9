//! The engine on bare Corefiles: cases as data, properties of generated files, and the limits.

mod cases;
mod changes;
mod expectations;
mod generated;
mod limits;
mod properties;
mod rollouts;
