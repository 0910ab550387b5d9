//! How much text a call may bring.

/// Larger input is refused. The further files together have the same limit again.
pub const MAX_INPUT_BYTES: usize = 10 << 20;
