//! A solution with known mistakes.

use firemaze_core::{GridView, Step};

use super::{
    Mistake,
    model::{Form, Model},
};

/// Answers cases as a solution with a [`Mistake`], or with several, would.
#[derive(Clone, Debug)]
pub struct Imitator {
    mistakes: Vec<Mistake>,
    model: Model,
}

impl Imitator {
    /// An imitator at the start of a file.
    pub fn new(mistake: Mistake) -> Self {
        Self::variation(mistake, 0, Step::ALL)
    }

    /// One imitator for each way to make `mistake` that can answer differently.
    pub fn variations(mistake: Mistake) -> impl Iterator<Item = Self> {
        (0..mistake.kind().variants).flat_map(move |variant| Self::in_each_order(mistake, variant))
    }

    /// One for each order of steps that can make a difference.
    pub(crate) fn in_each_order(mistake: Mistake, variant: usize) -> impl Iterator<Item = Self> {
        (0..if mistake.kind().is_order_seen { 24 } else { 1 }).map(move |permutation| {
            let mut steps = Step::ALL;
            steps.swap(0, permutation % 4);
            steps.swap(1, 1 + permutation / 4 % 3);
            steps.swap(2, 2 + permutation / 12);
            Self::variation(mistake, variant, steps)
        })
    }

    fn variation(mistake: Mistake, variant: usize, steps: [Step; 4]) -> Self {
        let form = Form { side: mistake.side(), variant };
        let twists = mistake.kind().twists.iter().map(|&twist| (twist, form)).collect();
        Self { mistakes: vec![mistake], model: Model { twists, steps, stale_marks: Vec::new() } }
    }

    /// One that also makes the mistakes of `other`.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.mistakes.extend(&other.mistakes);
        both.model.twists.extend(&other.model.twists);
        if other.model.steps != Step::ALL {
            both.model.steps = other.model.steps;
        }
        both
    }

    /// The mistakes that it makes.
    pub fn mistakes(&self) -> &[Mistake] {
        &self.mistakes
    }

    /// Its answer to the next case of the file, given the `true_time` of escape, deadline aside.
    pub fn answer(
        &mut self,
        grid: GridView<'_>,
        deadline: Option<u64>,
        true_time: Option<u32>,
    ) -> Option<u32> {
        let time = self.model.time(grid, true_time);
        time.filter(|&time| {
            deadline.is_none_or(|last| u64::from(time) <= self.model.deadline(last))
        })
    }

    /// Whether its searches go astray on `grid`, even if its answer comes out right.
    pub fn goes_astray(&self, grid: GridView<'_>) -> bool {
        let mut right = Model { twists: Vec::new(), ..self.model.clone() };
        self.model.clone().race(grid) != right.race(grid)
    }
}
