//! How the sizes and the answers of a set of tests are spread.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// Counts of values by their number of digits, with 1 kept apart.
#[derive(Default)]
pub struct Spread {
    /// By the least value of each class.
    classes: BTreeMap<u64, u64>,
    pub largest: u64,
}

impl Spread {
    pub fn add(&mut self, value: u64) {
        let class = if value < 10 { value.min(2) } else { 10_u64.pow(value.ilog10()) };
        *self.classes.entry(class).or_default() += 1;
        self.largest = self.largest.max(value);
    }

    pub fn merge(&mut self, other: &Self) {
        for (&class, &cases) in &other.classes {
            *self.classes.entry(class).or_default() += cases;
        }
        self.largest = self.largest.max(other.largest);
    }

    /// The least and the greatest value of each class, and its count.
    fn classes(&self) -> impl Iterator<Item = (u64, u64, u64)> {
        let greatest =
            |least: u64| if least < 2 { least } else { 10_u64.pow(least.ilog10() + 1) - 1 };
        self.classes.iter().map(move |(&least, &cases)| (least, greatest(least), cases))
    }

    /// The value 0 stands for no escape.
    pub fn rows(&self) -> impl Iterator<Item = (String, u64)> {
        self.classes().map(|(least, greatest, cases)| match least {
            0 => ("no escape".to_owned(), cases),
            1 => ("1".to_owned(), cases),
            _ => (format!("{least}-{greatest}"), cases),
        })
    }

    pub fn to_json(&self) -> Value {
        self.classes()
            .map(|(min, max, cases)| json!({ "min": min, "max": max, "cases": cases }))
            .collect()
    }
}
