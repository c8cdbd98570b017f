//! Firemaze itself as the solution under test.

use std::{cell::RefCell, io::Write, time::Instant};

use firemaze_cases::reference;
use firemaze_core::{Engine, Format, Reader, SimdLevel, Solver};
use firemaze_judge::{Limits, Run};

use super::Subject;
use crate::{Result, budget::TINY_CELLS};

thread_local! {
    /// The solvers are reused, so that state left in their buffers by one case would show in the
    /// next.
    static SOLVERS: RefCell<Vec<Solver>> = RefCell::default();
}

/// Solves with every engine at every SIMD level. If they differ, an extra line says so, and the
/// checker rejects it as malformed output.
pub struct Engines(pub Format);

impl Subject for Engines {
    fn run(&self, input: &[u8], _: Limits) -> Result<Run> {
        let (format, started) = (self.0, Instant::now());
        let levels = SimdLevel::available();
        let setups: Vec<_> = Engine::ALL
            .iter()
            .flat_map(|&engine| levels.iter().map(move |&it| (engine, it)))
            .collect();
        let mut outputs = SOLVERS.with_borrow_mut(|solvers| {
            let missing = &setups[solvers.len()..];
            solvers.extend(
                missing
                    .iter()
                    .map(|&(engine, level)| Solver::new().with_engine(engine).with_simd(level)),
            );
            (solvers.iter_mut().zip(&setups).enumerate())
                .map(|(index, (solver, &(_, level)))| {
                    answer_all(input, format, level, solver, index == 0)
                })
                .collect::<Vec<_>>()
        });
        let differing = outputs.iter().position(|output| *output != outputs[0]);
        let mut output = outputs.swap_remove(0);
        if let Some((engine, level)) = differing.map(|index| setups[index]) {
            let _ = writeln!(output, "engine {} at {level} differs", engine.name());
        }
        Ok(Run::finished(output, started.elapsed()))
    }
}

fn answer_all(
    input: &[u8],
    format: Format,
    level: SimdLevel,
    solver: &mut Solver,
    simulates: bool,
) -> Vec<u8> {
    let mut output = Vec::new();
    let Ok(reader) = Reader::new(input, Some(format)) else { return output };
    let mut reader = reader.with_simd(level);
    let takes_runs = !simulates && !format.wants_route() && !format.numbers_answers();
    loop {
        if takes_runs {
            format.write_times(solver.answer_run(&mut reader), &mut output);
        }
        let Some(Ok(case)) = reader.next_case() else { return output };
        let is_small = case.grid.rows() * case.grid.cols() <= TINY_CELLS;
        if simulates && is_small && reference::simulate(case.grid) != solver.escape_time(case.grid)
        {
            output.extend(b"the simulator differs\n");
        }
        format.write_label(case.number, &mut output);
        format.write_answer(solver.answer(&case, format), &mut output);
    }
}
