//! What a cluster's own upgrade does to CoreDNS, and the steps to take around it.
//!
//! ```
//! use corefile_migrate::cluster::{Fate, PlanOptions, plan};
//!
//! let mut options = PlanOptions::default();
//! options.from_kubernetes = Some("1.32".into());
//! options.to_kubernetes = Some("1.33".into());
//! let plan = plan(".:53 {\n    whoami\n}\n", &options)?;
//! assert_eq!((plan.to.version(), plan.corefile), ("1.12.0", Fate::Blocked));
//! # Ok::<(), corefile_migrate::Error>(())
//! ```

mod cluster_api;
mod distribution;
mod hops;
mod images;
mod kubeadm;
pub mod kubeadm_library;
mod markdown;
mod options;
mod pasted;
mod plan;
mod plugins;
mod runbook;
mod settle;
mod shipped;
mod situation;
mod stages;
mod steps;
mod text;
mod types;
mod values;
mod versions;

pub use distribution::{Platform, platforms};
pub use options::PlanOptions;
pub use plan::plan;
pub use settle::{Move, settle};
pub use types::{Fate, Hop, Plan, Preflight, ReleaseOrigin, Setting, Step};
pub use versions::{KubernetesVersion, ReleaseInfo, kubernetes_versions, read_kubernetes, releases};
