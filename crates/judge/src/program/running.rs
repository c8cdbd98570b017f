//! Runs a program in its own folder, and repeats the run if the first try was not a fair test.

use std::{
    cell::Cell,
    fs::File,
    io::{self, Seek, SeekFrom},
    path::Path,
};

use super::{
    Ending, Limits, Program, ProgramError, Run, files,
    language::Allowance,
    launch::{Attempt, MemorySizes},
    machine, stderr,
};

impl Program {
    /// Runs with `input` as standard input. Every process that the program started is killed when
    /// it ends: see also [`adopt_orphans`](super::adopt_orphans).
    ///
    /// # Errors
    /// If the program cannot be started, or fails in a way that the machine may have caused.
    /// Programs can only be started on Unix.
    pub fn run(&self, mut input: File, limits: Limits) -> Result<Run, ProgramError> {
        let input =
            Input { start: input.stream_position().ok(), file: input, is_used: false.into() };
        let stack = machine::stack(limits, self.allowance != Allowance::None, self.launch.is_jvm());
        let with_heap = |heap| {
            machine::repeat_if_disturbed(limits, || {
                self.attempt(&input, limits, MemorySizes { stack, heap })
            })
        };
        let mut attempt = with_heap(limits.memory)?;
        // One array can only use part of the JVM's heap, so retry with a larger heap. That is not
        // the first try, because a larger heap may fill with garbage.
        if self.launch.is_jvm() && stderr::reports_full_heap(&attempt.errors) {
            attempt = with_heap(limits.memory.saturating_mul(Limits::LEEWAY.into()))?;
        }
        if self.is_sanitized() {
            attempt.run.objection.take_if(|it| it == "stack overflow" && stack < limits.stack());
        } else {
            machine::check(&attempt, limits, self.build.as_deref())?;
            if let Some(error) = machine::small_stack_error(&attempt, stack, limits)
                && !self.has_other_bug(&input, limits)
            {
                return Err(error);
            }
        }
        Ok(attempt.run)
    }

    /// As [`Self::run`], with the input in memory.
    ///
    /// # Errors
    /// As [`Self::run`], or if a temporary file cannot be written.
    pub fn run_on(&self, input: &[u8], limits: Limits) -> Result<Run, ProgramError> {
        // Writing to a pipe could block on a program that never reads, so use a file.
        let mut file = machine::temporary_file(input)?;
        file.rewind()?;
        self.run(file, limits)
    }

    /// Whether the sanitizers find a bug other than a stack overflow. They need more time and
    /// memory, so the limits are raised.
    fn has_other_bug(&self, input: &Input, mut limits: Limits) -> bool {
        const COST: u32 = 4;
        limits.time = limits.time.saturating_mul(COST);
        limits.memory = limits.memory.saturating_mul(COST.into());
        let error = || self.sanitized()?.run(input.rewound().ok()?, limits).ok()?.objection;
        error().is_some_and(|it| it != "stack overflow")
    }

    fn attempt(
        &self,
        input: &Input,
        limits: Limits,
        sizes: MemorySizes,
    ) -> Result<Attempt, ProgramError> {
        let mut input = input.rewound()?;
        let Some(build) = &self.build else { return self.launch(input, None, limits, sizes) };
        let scratch = tempfile::tempdir_in(&build.folder).map_err(machine::cannot_write)?;
        let folder =
            files::working_folder(scratch.path(), &build.text).map_err(machine::cannot_write)?;
        if let Some(name) = &self.input_file {
            files::write_input(&mut input, &folder, name).map_err(machine::cannot_write)?;
            input = machine::temporary_file(b"")?;
        }
        let mut attempt = self.launch(input, Some(&folder), limits, sizes)?;
        attempt.run.written_file =
            files::written(&folder, self.input_file.as_deref(), limits.output)?;
        Ok(attempt)
    }

    /// Runs the program once, and parses its standard error.
    fn launch(
        &self,
        mut input: File,
        folder: Option<&Path>,
        limits: Limits,
        sizes: MemorySizes,
    ) -> Result<Attempt, ProgramError> {
        let start = input.stream_position().ok();
        let mut attempt = self.launch.run(input.try_clone()?, folder, limits, Some(sizes))?;
        machine::check_disk_space()?;
        let Attempt { run, errors, .. } = &mut attempt;
        run.has_read_input = input.stream_position().ok() != start;
        if let Some(build) = &self.build {
            run.has_read_input |= files::may_read_undetected(&build.text);
            *errors = build.without_paths(errors);
            run.source_line = stderr::source_line(errors, &build.name());
        }
        if let Ending::Crashed(cause) = &run.ending {
            run.objection = stderr::sanitizer_error(errors);
            if stderr::reports_full_heap(errors) {
                run.ending = Ending::OutOfMemory;
            } else if stderr::reports_stack_overflow(errors) && !cause.starts_with("stack") {
                run.ending = Ending::Crashed(format!("stack overflow, {cause}"));
            }
        }
        run.error_tail = stderr::error_lines(errors).into_bytes();
        Ok(attempt)
    }
}

/// Standard input, which can be rewound for each try.
struct Input {
    file: File,
    /// `None` for a pipe.
    start: Option<u64>,
    is_used: Cell<bool>,
}

impl Input {
    fn rewound(&self) -> io::Result<File> {
        let mut file = self.file.try_clone()?;
        if self.is_used.replace(true) {
            let error = || io::Error::other("the run must be repeated, but its input is a pipe");
            file.seek(SeekFrom::Start(self.start.ok_or_else(error)?))?;
        }
        Ok(file)
    }
}
