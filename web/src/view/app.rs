//! The state as the parts see it, and their way to send actions.

use std::rc::Rc;

use yew::prelude::*;

use super::same::Same;
use super::store::Store;
use crate::action::Action;
use crate::controls::Control;
use crate::host::Host;
use crate::state::{Focus, State};

/// What every part is given.
#[derive(Clone)]
pub struct App {
    pub state: Rc<State>,
    pub store: Store,
}

impl App {
    /// A click handler that sends `action`.
    pub fn sends(&self, action: Action) -> Callback<MouseEvent> {
        let store = self.store.clone();
        Callback::from(move |_| store.dispatch(action.clone()))
    }

    /// A handler that sends what `action` makes of a field's value.
    pub fn takes(&self, action: impl Fn(String) -> Action + 'static) -> Callback<String> {
        let store = self.store.clone();
        Callback::from(move |value| store.dispatch(action(value)))
    }

    pub fn is_on(&self, control: Control) -> bool {
        self.state.controls.is_on(control)
    }

    pub fn toggles(&self, control: Control) -> Callback<MouseEvent> {
        self.sends(Action::Set(control, usize::from(!self.is_on(control))))
    }

    pub fn shows(&self, panel: &str) -> bool {
        self.store.setup().panels.contains(&panel)
    }

    pub fn host(&self) -> &Host {
        &self.store.setup().host
    }

    /// Changes whenever the user asks for a finding, even the same one again.
    pub fn focus_key(&self) -> Option<Same<Focus>> {
        self.state.focus.clone().map(Same)
    }
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}
