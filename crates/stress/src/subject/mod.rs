//! The program under test. A hunt starts processes and reads the clock only through [`Subject`], so
//! that tests can fake both.

mod engines;
#[cfg(test)]
pub mod fake;

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

pub use engines::Engines;
use firemaze_cases::reference;
use firemaze_core::{Cell, Grid, Position};
use firemaze_judge::{Limits, Program, Run};

use crate::{Result, budget};

pub trait Subject: Sync {
    fn run(&self, input: &[u8], limits: Limits) -> Result<Run>;

    /// The time since some fixed moment.
    fn clock(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    /// For each file that the source seems to open: its name, and a subject that gets its input
    /// there.
    fn with_input_files(&self) -> Vec<(String, Box<dyn Subject>)> {
        Vec::new()
    }

    /// The program built to crash at its first undefined behaviour. It is built only once.
    fn sanitized(&self) -> Option<Box<dyn Subject>> {
        None
    }

    /// The compiler's warnings that may explain the failures on `inputs`, each with its line.
    fn compiler_warnings(&self, _inputs: &[&[u8]], _limits: Limits) -> Vec<(u32, String)> {
        Vec::new()
    }

    /// How many times slower this machine is than a judge's, if that may put a right solution over
    /// the time limit.
    fn slowness(&self) -> Option<f64> {
        None
    }
}

impl Subject for Program {
    fn run(&self, input: &[u8], limits: Limits) -> Result<Run> {
        self.run_on(input, limits)
    }

    fn with_input_files(&self) -> Vec<(String, Box<dyn Subject>)> {
        let programs = Program::with_input_files(self).into_iter();
        programs.map(|(name, program)| (name, Box::new(program) as _)).collect()
    }

    fn sanitized(&self) -> Option<Box<dyn Subject>> {
        Some(Box::new(Program::sanitized(self)?))
    }

    fn compiler_warnings(&self, inputs: &[&[u8]], limits: Limits) -> Vec<(u32, String)> {
        Program::compiler_warnings(self, inputs, limits)
    }

    /// Only an interpreted solution comes near its time limit when it is right.
    fn slowness(&self) -> Option<f64> {
        const SIDE: usize = 400;
        let mut grid = Grid::new(SIDE, SIDE, Position::new(SIDE * 3 / 4, SIDE * 3 / 4));
        grid.set(Position::new(0, 0), Cell::Fire);
        let time = |_| {
            let started = Instant::now();
            std::hint::black_box(reference::escape_time(grid.view()));
            started.elapsed()
        };
        let best = (0..5).map(time).min().filter(|_| self.is_interpreted())?;
        let slowness = best.div_duration_f64(budget::USUAL_CELL_TIME * (SIDE * SIDE) as u32);
        (slowness > budget::SLOW_MACHINE).then_some(slowness.min(budget::MOST_STRETCH))
    }
}
