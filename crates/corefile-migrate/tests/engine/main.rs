//! The engine on bare Corefiles: cases as data, properties of generated files, and the limits.

mod cases;
mod expectations;
mod limits;
mod properties;
