//! The steps of catalog/platforms/runbook.toml as statics, and its placeholders as the enum `Placeholder`.

crate::catalog::platforms::step_tables!();

/// A step whose placeholders are still to be filled in.
pub(crate) struct Template {
    pub id: &'static str,
    /// It is repeated for each stage of the rollout.
    pub each_stage: bool,
    pub title: Text,
    pub text: Text,
    pub yaml: Text,
    pub commands: &'static [Text],
}

pub(crate) type Text = &'static [Line];
pub(crate) type Line = &'static [Piece];

pub(crate) enum Piece {
    Literal(&'static str),
    Value(Placeholder),
}
