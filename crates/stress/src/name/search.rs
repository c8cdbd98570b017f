//! Finds the fewest catalogued mistakes that together give every answer in the log.
//!
//! Take the first answer that the mistakes so far do not give, and try each mistake that would.
//!
//! ```text
//! # # # # # #     It says 4. Neither "ties go to the runner" nor "only the last fire"
//! # J . . . .     gives that alone, but once another maze has asked for one of them,
//! # F # F # #     this one asks for the other.
//! ```

use std::rc::Rc;

use firemaze_cases::{Imitator, Mistake, TestCase, answers_agree, reference};
use firemaze_core::Format;

use crate::{
    Answer, budget,
    lab::{Entry, Lab, Mark, Reply, Slip},
};

/// Every way to make one mistake.
pub fn catalogue(format: Format) -> impl Iterator<Item = Imitator> {
    Mistake::possible_in(format).flat_map(Imitator::variations)
}

pub fn imitate(form: &mut Imitator, case: &TestCase) -> Answer {
    form.answer(case.grid.view(), case.deadline, reference::escape_time(case.grid.view()))
}

pub fn is_wrong_on(form: &Imitator, case: &TestCase, format: Format) -> bool {
    !answers_agree(format, imitate(&mut form.clone(), case), case.answer())
        || format.wants_route() && form.goes_astray(case.grid.view())
}

/// Whether `form` would have answered as the solution did.
pub fn explains(form: &Imitator, reply: &Reply, format: Format) -> bool {
    let mut form = form.clone();
    if form.mistakes().iter().any(|mistake| mistake.needs_earlier_cases()) {
        for earlier in &reply.entry.file.cases[..reply.index] {
            imitate(&mut form, earlier);
        }
    }
    reply.mark().is_some_and(|mark| gives(&mut form, reply.case(), mark, format))
}

fn gives(form: &mut Imitator, case: &TestCase, mark: &Mark, format: Format) -> bool {
    let answer = imitate(form, case);
    if mark.is_right {
        return answers_agree(format, answer, mark.right);
    }
    // Routes are not imitated. A bad one fits a search that goes astray and is just as long.
    let is_bad_route = format.wants_route() && mark.right.and(answer).is_some();
    mark.said == Some(answer) && (!is_bad_route || form.goes_astray(case.grid.view()))
}

/// Some mistakes, each in one of its forms.
#[derive(Clone)]
pub struct Name {
    pub parts: Vec<Imitator>,
    pub whole: Imitator,
}

impl Name {
    pub fn has(&self, mistake: Mistake) -> bool {
        self.whole.mistakes().contains(&mistake)
    }

    /// The first answer in `runs` that it does not give, and how many it gave before.
    pub fn first_miss(&self, runs: &[Rc<Entry>], format: Format) -> (Option<Reply>, usize) {
        let mut given = 0;
        for entry in runs {
            let mut form = self.whole.clone();
            for (index, (case, mark)) in entry.marked().enumerate() {
                if !gives(&mut form, case, mark, format) {
                    return (Some(Reply { entry: Rc::clone(entry), index }), given);
                }
                given += 1;
            }
        }
        (None, given)
    }
}

/// The runs whose answers can be read, those that soonest refute a name first.
pub fn evidence<'a>(lab: &Lab, runs: impl Iterator<Item = &'a Rc<Entry>>) -> Vec<Rc<Entry>> {
    let is_loose = lab.has_loose_output();
    let is_readable =
        |run: &&Rc<Entry>| !(run.marks.is_empty() || is_loose && run.may_be_misread());
    let mut runs: Vec<_> = runs.filter(is_readable).cloned().collect();
    runs.sort_by_cached_key(|run| {
        let is_right = !run.slip().is_some_and(Slip::is_wrong_answer);
        let is_long = run.marks.len() > budget::MANY_CASES;
        (is_right && is_long, is_large(run), is_right, run.cells())
    });
    runs
}

pub fn is_large(run: &Entry) -> bool {
    run.file.cases.iter().any(|case| case.cells() > budget::SMALL_CELLS)
}

/// All the names of the least length that fit `runs`. None, if there is no time to find them all.
pub fn search(runs: &[Rc<Entry>], format: Format) -> Vec<Name> {
    let forms = catalogue(format).collect();
    let has_many = |it: &Mistake| Imitator::variations(*it).count() > budget::FEW_FORMS;
    let flexible = Mistake::possible_in(format).filter(has_many).collect();
    let mut search = Search { runs, format, forms, flexible, found: Vec::new(), imitations: 0 };
    let wrong = runs.iter().find_map(|entry| {
        let index = entry.marks.iter().position(|mark| !mark.is_right)?;
        Some(Reply { entry: Rc::clone(entry), index })
    });
    let Some(wrong) = wrong else { return Vec::new() };
    for length in 1..=budget::MOST_MISTAKES {
        if search.found.is_empty() {
            search.extend(None, &wrong, length);
        }
    }
    if search.imitations > budget::IMITATIONS { Vec::new() } else { search.found }
}

struct Search<'a> {
    runs: &'a [Rc<Entry>],
    format: Format,
    forms: Vec<Imitator>,
    /// The mistakes that have many forms.
    flexible: Vec<Mistake>,
    found: Vec<Name>,
    imitations: usize,
}

impl Search<'_> {
    fn extend(&mut self, name: Option<&Name>, miss: &Reply, room: usize) {
        for index in 0..self.forms.len() {
            let form = &self.forms[index];
            let mistake = form.mistakes()[0];
            // Imitating a large case is dear, and other mistakes would have shown on small ones.
            let is_unlikely = is_large(&miss.entry) && mistake.least_time().is_none();
            // Two mistakes with many forms each can be bent to fit almost anything.
            let clashes = |other: &Mistake| {
                *other == mistake || [other, &mistake].iter().all(|it| self.flexible.contains(it))
            };
            if is_unlikely || name.is_some_and(|name| name.whole.mistakes().iter().any(clashes)) {
                continue;
            }
            self.imitations += 1;
            let whole = name.map_or_else(|| form.clone(), |name| name.whole.and(form));
            if self.imitations > budget::IMITATIONS || !explains(&whole, miss, self.format) {
                continue;
            }
            let parts = name.iter().flat_map(|name| &name.parts).chain([form]).cloned().collect();
            let longer = Name { parts, whole };
            let (next_miss, given) = longer.first_miss(self.runs, self.format);
            self.imitations += given;
            match next_miss {
                None => self.found.push(longer),
                Some(miss) if room > 1 => self.extend(Some(&longer), &miss, room - 1),
                Some(_) => {}
            }
        }
    }
}
