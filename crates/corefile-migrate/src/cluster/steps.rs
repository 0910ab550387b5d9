//! The steps of catalog/platforms/runbook.toml as statics, and its placeholders as the enum `Placeholder`.

crate::catalog::platforms::step_tables!();

/// A step whose placeholders are still to be filled in.
pub(crate) struct Template {
    pub id: &'static str,
    /// It is repeated for each stage of the rollout.
    pub each_stage: bool,
    /// These have each placeholder's name between two `MARK`s.
    pub title: &'static str,
    pub text: &'static str,
    pub yaml: &'static str,
    pub commands: &'static [&'static str],
}
