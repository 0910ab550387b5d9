//! The facts about images, Kubernetes and the distributions, as macros for the modules that declare their types.

include!(concat!(env!("OUT_DIR"), "/platforms.rs"));
