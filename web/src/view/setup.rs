//! The host of a playground, and the panels that it asks for.

use crate::host::Host;

/// Every panel's name. An embed shows the first five unless it is told otherwise.
const PANELS: [&str; 9] = ["pickers", "verdict", "input", "findings", "output", "image", "strip", "cluster", "history"];

/// What does not change while a playground is mounted.
pub struct Setup {
    pub host: Host,
    pub panels: Vec<&'static str>,
    /// What was wrong with the list of panels.
    pub complaint: Option<String>,
}

impl Setup {
    pub fn new(panels: Option<&str>, host: Host) -> Self {
        let asked: Vec<_> =
            panels.unwrap_or_default().split([' ', ',', '\n']).filter(|name| !name.is_empty()).collect();
        let unknown = asked.iter().find(|name| !PANELS.contains(name));
        let complaint = unknown.map(|name| format!("`{name}` is not a panel. The panels are: {}.", PANELS.join(", ")));
        let panels = match (asked.is_empty() || unknown.is_some(), host.embedded()) {
            (false, _) => PANELS.into_iter().filter(|name| asked.contains(name)).collect(),
            (true, true) => PANELS[..5].to_vec(),
            (true, false) => PANELS.to_vec(),
        };
        Self { host, panels, complaint }
    }
}
