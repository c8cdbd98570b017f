//! How the sizes and the answers of a set of tests are spread.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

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

    /// The value 0 stands for no escape.
    pub fn rows(&self) -> impl Iterator<Item = (String, u64)> {
        self.classes.iter().map(|(&class, &cases)| {
            let name = match class {
                0 => "no escape".to_owned(),
                1 => "1".to_owned(),
                2 => "2-9".to_owned(),
                _ => format!("{class}-{}", 10 * class - 1),
            };
            (name, cases)
        })
    }

    pub fn to_json(&self) -> Value {
        self.rows().map(|(name, cases)| (name, cases.into())).collect::<Map<_, _>>().into()
    }
}
