//! A model of coredns/corefile-migration, the Go library that kubeadm and Cluster API ask about a Corefile.
//!
//! It gives that library's answers, wrong ones included. For the truth, use [`crate::check`].
//!
//! ```
//! use corefile_migrate::cluster::kubeadm_library::Library;
//!
//! let mut notices = Library::COREFILE_TOOL.unsupported("1.11.1", "1.11.3", ". {\n bind lo\n}\n")?;
//! let notice = notices.next().unwrap();
//! assert_eq!(notice.to_string(), r#"Plugin "bind" is unsupported by this migration tool in 1.11.3."#);
//! # Ok::<(), corefile_migrate::Error>(())
//! ```

mod library;
mod outline;
mod tables;

pub use library::{Library, Notice};
pub(super) use library::{Unknown, path, versions_up_to};
pub(super) use outline::{Line, crash, outline};
