//! What the bugs found so far account for, so that the hunt can look past them.

use firemaze_cases::{Imitator, TestCase, answers_agree, reference};
use firemaze_core::Format;

use crate::trial::Symptom;

pub(crate) type Cases = Box<dyn Fn(&TestCase) -> bool + Send + Sync>;

/// The failures that belong to one bug.
#[derive(Default)]
pub(crate) struct Scope {
    /// Cases on which it may strike in any way. They are not run any more.
    pub cases: Option<Cases>,
    /// It may strike in this way on any case.
    pub symptom: Option<Symptom>,
}

#[derive(Default)]
pub(crate) struct Known {
    /// The forms of the named mistakes that fit every answer so far.
    pub forms: Vec<Imitator>,
    pub scopes: Vec<Scope>,
}

impl Known {
    pub fn avoids(&self, case: &TestCase) -> bool {
        self.scopes.iter().filter_map(|scope| scope.cases.as_ref()).any(|has| has(case))
    }

    pub fn explains(&self, case: &TestCase, symptom: &Symptom, format: Format) -> bool {
        let is_imitated = |said| {
            let time = reference::escape_time(case.grid.view());
            // A route may also be unsafe where a safe one exists.
            let is_only_bad_route = answers_agree(format, said, time) && format.wants_route();
            self.forms.iter().any(|form| {
                answers_agree(
                    format,
                    form.clone().answer(case.grid.view(), case.deadline, time),
                    said,
                ) && (!is_only_bad_route || form.goes_astray(case.grid.view()))
            })
        };
        self.scopes.iter().filter_map(|scope| scope.symptom.as_ref()).any(|it| it.is_like(symptom))
            || !self.forms.is_empty() && symptom.said.is_some_and(is_imitated)
    }

    /// Whether a named mistake has a hand in `case`, so that any failure on it may be its doing.
    pub fn touches(&self, case: &TestCase) -> bool {
        self.forms.iter().any(|form| form.goes_astray(case.grid.view()))
    }
}
