//! A cache of right answers. A whole class gets the same large cases, so each is solved only once.

use std::{
    collections::HashMap,
    hash::BuildHasher,
    sync::{Arc, Mutex, PoisonError},
};

use firemaze_cases::TestCase;

use crate::{Answer, budget};

/// The key is the hash of the case. Clones share the cache.
#[derive(Clone, Debug, Default)]
pub struct KnownAnswers(Arc<Mutex<HashMap<u64, Answer>>>);

impl KnownAnswers {
    pub fn of(&self, case: &TestCase) -> Answer {
        if case.cells() <= budget::SMALL_CELLS {
            return case.answer();
        }
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let hash = all().hasher().hash_one((&case.grid, case.deadline));
        let known = all().get(&hash).copied();
        let answer = known.unwrap_or_else(|| case.answer());
        all().insert(hash, answer);
        answer
    }
}
