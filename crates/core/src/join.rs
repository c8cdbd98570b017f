//! Lets the caller's thread pool work on one giant grid. This crate starts no threads itself.

/// Runs two tasks, in parallel if it can, and returns when both are done.
///
/// With rayon this is `|left, right| { rayon::join(left, right); }`.
pub type Join = fn(&mut (dyn FnMut() + Send), &mut (dyn FnMut() + Send));

/// Runs both tasks on the calling thread.
pub(crate) const IN_TURN: Join = |left, right| {
    left();
    right();
};
