//! The numbers of files and layers.

index_vec::define_index_type! {
    /// The document, then the further files.
    pub struct FileId = u32;
}

impl FileId {
    pub const DOCUMENT: Self = Self::from_raw_unchecked(0);

    /// The further file at this index of `Options::files`.
    pub fn further(index: usize) -> Self {
        Self::new(index + 1)
    }

    /// None for the document.
    pub fn further_index(self) -> Option<usize> {
        self.index().checked_sub(1)
    }
}

index_vec::define_index_type! {
    pub struct LayerId = u32;
}
