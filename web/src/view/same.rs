//! A cheap dependency for hooks.

use std::rc::Rc;

/// Compares by identity, so that a hook need not read a large value to see that it is unchanged.
pub struct Same<T: ?Sized>(pub Rc<T>);

impl<T: ?Sized> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
