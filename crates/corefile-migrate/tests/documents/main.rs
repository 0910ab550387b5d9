//! Documents that hold Corefiles: the cases under `cases/`, generated documents, the limits and the corpus.

mod cases;
mod codes;
mod corpus;
mod limits;
mod secrets;
mod wrapped;
mod wrappers;
