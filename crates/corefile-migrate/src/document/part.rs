//! The bare texts that the engine reads, and where each stands.

use std::ops::Range;

use index_vec::IndexVec;

use super::index::LayerId;
use super::yaml::NodeId;
use crate::model::{Role, SourceId};

pub type Parts = IndexVec<SourceId, Part>;

/// A Corefile, or a file that one may import.
pub struct Part {
    pub layer: LayerId,
    pub role: Role,
    /// Its key, or the name of a bare file.
    pub name: String,
    /// None for a bare file.
    pub folder: Option<Folder>,
    pub conditional: bool,
    /// Its first template tag.
    pub template: Option<Range<usize>>,
    /// Its file is a template in a language that fills in `{{ }}`.
    pub templated: bool,
    /// It is a whole file of YAML, a script or a page. CoreDNS reads that as Corefile text if an import names its path.
    pub is_foreign: bool,
}

impl Part {
    pub fn new(layer: LayerId, role: Role, name: &str, folder: Option<Folder>) -> Self {
        let name = name.into();
        Self { layer, role, name, folder, conditional: false, template: None, templated: false, is_foreign: false }
    }

    pub fn is_read(&self, imported: bool) -> bool {
        imported || self.role != Role::Other
    }

    /// Empty if it stands in none, or in one without a name.
    pub fn config_map(&self) -> &str {
        self.folder.as_ref().map_or("", |folder| &folder.name)
    }
}

/// The keys of one ConfigMap, which become files side by side.
#[derive(Clone, PartialEq, Eq)]
pub struct Folder {
    pub layer: LayerId,
    /// The mapping that has the keys, where the layer is YAML.
    pub node: Option<NodeId>,
    pub name: String,
}
