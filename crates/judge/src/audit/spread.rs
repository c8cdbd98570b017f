//! How the sizes and the answers of a set of tests are spread.

use std::collections::BTreeMap;

/// Counts of values by their number of digits, with 0 and 1 kept apart.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    /// By the least value of each class.
    classes: BTreeMap<u64, u64>,
    largest: u64,
}

impl Spread {
    pub(super) fn add(&mut self, value: u64) {
        let class = if value < 10 { value.min(2) } else { 10_u64.pow(value.ilog10()) };
        *self.classes.entry(class).or_default() += 1;
        self.largest = self.largest.max(value);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (&class, &cases) in &other.classes {
            *self.classes.entry(class).or_default() += cases;
        }
        self.largest = self.largest.max(other.largest);
    }

    /// The largest value, or 0.
    pub fn largest(&self) -> u64 {
        self.largest
    }

    /// The least and the greatest value of each class, and its count.
    pub fn classes(&self) -> impl Iterator<Item = (u64, u64, u64)> {
        let greatest =
            |least: u64| if least < 2 { least } else { 10_u64.pow(least.ilog10() + 1) - 1 };
        self.classes.iter().map(move |(&least, &cases)| (least, greatest(least), cases))
    }
}
