//! The state as the components see it, and their way to send actions.

use std::rc::Rc;

use yew::prelude::*;

use super::same::Same;
use super::setup::Setup;
use crate::host::Host;
use crate::later::Later;
use crate::state::{Action, Focus, State};

/// What every component is given.
#[derive(Clone)]
pub struct App {
    pub state: Rc<State>,
    pub setup: Rc<Setup>,
    pub dispatch: Callback<Action>,
}

impl App {
    /// A handler that sends `action`.
    pub fn sends<E: 'static>(&self, action: Action) -> Callback<E> {
        let dispatch = self.dispatch.clone();
        Callback::from(move |_| dispatch.emit(action.clone()))
    }

    pub fn shows(&self, panel: &str) -> bool {
        self.setup.panels.contains(&panel)
    }

    pub fn host(&self) -> &Host {
        &self.setup.host
    }

    /// Changes whenever the user asks for a finding, even the same one again.
    pub fn focus_key(&self) -> Option<Same<Focus>> {
        self.state.focus.clone().map(Same)
    }
}

/// A handler that sends the action, if any, that `read` makes of the event.
pub fn handler<E: 'static>(dispatch: &Callback<Action>, read: impl Fn(E) -> Option<Action> + 'static) -> Callback<E> {
    let dispatch = dispatch.clone();
    Callback::from(move |event| read(event).into_iter().for_each(|action| dispatch.emit(action)))
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub app: App,
}

#[derive(PartialEq, Properties)]
pub struct LaterProps {
    pub app: App,
    pub later: Later,
}
