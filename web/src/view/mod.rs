//! The components, one to a file. They draw the state and send actions, and decide nothing about a Corefile.

mod actions;
mod cluster;
mod code;
mod diff;
mod editor;
mod findings;
mod history;
mod image;
mod input;
mod picker;
mod releases;
mod result;
mod root;
mod share;
mod strip;
mod verdict;
pub mod widgets;

use std::rc::Rc;

pub use root::{Root, RootProps};
use yew::prelude::*;

use crate::host::Host;
use crate::state::{Action, State};

/// Every panel's name. An embed shows the first five unless it is told otherwise.
const PANELS: [&str; 9] = ["pickers", "verdict", "input", "findings", "output", "image", "strip", "cluster", "history"];

/// What does not change while a playground is mounted.
pub struct Setup {
    pub host: Host,
    panels: Vec<&'static str>,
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

/// What every component is given.
#[derive(Clone)]
pub struct App {
    state: Rc<State>,
    setup: Rc<Setup>,
    dispatch: Callback<Action>,
}

impl App {
    /// A handler that sends `action`.
    fn sends<E: 'static>(&self, action: Action) -> Callback<E> {
        let dispatch = self.dispatch.clone();
        Callback::from(move |_| dispatch.emit(action.clone()))
    }

    fn shows(&self, panel: &str) -> bool {
        self.setup.panels.contains(&panel)
    }

    fn host(&self) -> &Host {
        &self.setup.host
    }

    /// Changes whenever the user asks for a finding, even the same one again.
    fn focus_key(&self) -> Option<Same<crate::state::Focus>> {
        self.state.focus.clone().map(Same)
    }
}

/// A handler that sends the action, if any, that `read` makes of the event.
fn handler<E: 'static>(dispatch: &Callback<Action>, read: impl Fn(E) -> Option<Action> + 'static) -> Callback<E> {
    let dispatch = dispatch.clone();
    Callback::from(move |event| read(event).into_iter().for_each(|action| dispatch.emit(action)))
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    app: App,
}

/// Compares by identity, so that a hook need not read a large value to see that it is unchanged.
struct Same<T: ?Sized>(Rc<T>);

impl<T: ?Sized> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
