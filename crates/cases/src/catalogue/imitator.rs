//! A solution with known mistakes.

use firemaze_core::{GridView, Step};

use super::{Mistake, kind::Effect, maze::Maze, model::Model, twist::Form};
use crate::test_case::in_time;

/// Answers cases as a solution with a [`Mistake`], or with several, would.
#[derive(Clone, Debug)]
pub struct Imitator {
    mistakes: Vec<Mistake>,
    pub(super) model: Model,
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

    /// One imitator for each order of the four steps, if that order matters.
    pub(crate) fn in_each_order(mistake: Mistake, variant: usize) -> impl Iterator<Item = Self> {
        (0..if mistake.kind().depends_on_order { 24 } else { 1 }).map(move |permutation| {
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

    /// An imitator that also makes the mistakes of `other`.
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

    /// Its mistake, if it makes only one, and in the first variant.
    fn plain_mistake(&self) -> Option<Mistake> {
        let is_first_variant = self.model.twists.iter().all(|(_, form)| form.variant == 0);
        (is_first_variant && self.mistakes.len() == 1).then(|| self.mistakes[0])
    }

    pub(super) fn effect(&self) -> Effect {
        self.plain_mistake().map_or(Effect::Other, |mistake| mistake.kind().effect)
    }

    pub(super) fn may_show_on(&self, grid: GridView, true_time: Option<u32>) -> bool {
        let least_time = self.plain_mistake().and_then(Mistake::least_time);
        let is_long_enough = least_time.is_none_or(|least| true_time.unwrap_or(0) >= least);
        match self.mistakes[..] {
            [mistake] => is_long_enough && (mistake.kind().may_show_on)(grid, mistake.side()),
            _ => true,
        }
    }

    /// Its answer to the next case of the file. `true_time` is the right escape time, even if that
    /// misses the deadline.
    pub fn answer(
        &mut self,
        grid: GridView<'_>,
        deadline: Option<u64>,
        true_time: Option<u32>,
    ) -> Option<u32> {
        self.answer_on(&Maze::new(grid), deadline, true_time)
    }

    pub(super) fn answer_on(
        &mut self,
        maze: &Maze,
        deadline: Option<u64>,
        true_time: Option<u32>,
    ) -> Option<u32> {
        in_time(self.model.time(maze, true_time), deadline.map(|last| self.model.deadline(last)))
    }

    /// Whether its fire times or visited cells on `grid` are wrong, even if its answer is right.
    pub fn goes_astray(&self, grid: GridView<'_>) -> bool {
        let mut right = Model { twists: Vec::new(), ..self.model.clone() };
        let maze = Maze::new(grid);
        self.model.clone().race(&maze) != right.race(&maze)
    }
}
