//! Runs a program fairly: in a folder of its own, and again if the first try proves nothing.

use std::{
    cell::Cell,
    fs::File,
    io::{self, Seek, SeekFrom},
    path::Path,
};

use super::{
    Ending, Limits, Program, ProgramError, Run, complaint, files,
    language::Allowance,
    launch::{Attempt, Room},
    machine,
};

impl Program {
    /// Runs with `input` as standard input. Whatever it started is killed when it ends: see also
    /// [`adopt_orphans`](super::adopt_orphans).
    ///
    /// # Errors
    /// If it cannot be started, which is always so on systems other than Unix, or if it fails in a
    /// way that this machine may have caused.
    pub fn run(&self, mut input: File, limits: Limits) -> Result<Run, ProgramError> {
        let input =
            Input { start: input.stream_position().ok(), file: input, is_used: false.into() };
        let stack = machine::stack(limits, self.allowance != Allowance::None, self.launch.is_jvm());
        let with_heap = |heap| {
            machine::undisturbed(limits, || self.attempt(&input, limits, Room { stack, heap }))
        };
        let mut attempt = with_heap(limits.memory)?;
        // An array gets only part of the JVM's heap, but a larger heap may fill with garbage.
        if self.launch.is_jvm() && complaint::tells_of_full_heap(&attempt.errors) {
            attempt = with_heap(limits.memory.saturating_mul(Limits::LEEWAY.into()))?;
        }
        if self.is_sanitized() {
            attempt.run.objection.take_if(|it| it == "stack overflow" && stack < limits.stack());
        } else {
            machine::check(&attempt, limits, self.build.as_deref())?;
            if let Some(error) = machine::short_stack(&attempt, stack, limits)
                && !self.has_other_fault(&input, limits)
            {
                return Err(error);
            }
        }
        Ok(attempt.run)
    }

    /// As [`Self::run`], on a text.
    ///
    /// # Errors
    /// As there, or if a temporary file cannot be written.
    pub fn run_on(&self, input: &[u8], limits: Limits) -> Result<Run, ProgramError> {
        // A file spares us a writer that could block on a program that never reads.
        let mut file = machine::temporary_file(input)?;
        file.rewind()?;
        self.run(file, limits)
    }

    /// Whether the sanitizers find something other than a full stack. They are slow and large.
    fn has_other_fault(&self, input: &Input, mut limits: Limits) -> bool {
        const COST: u32 = 4;
        limits.time = limits.time.saturating_mul(COST);
        limits.memory = limits.memory.saturating_mul(COST.into());
        let objection = || self.sanitized()?.run(input.fresh().ok()?, limits).ok()?.objection;
        objection().is_some_and(|it| it != "stack overflow")
    }

    fn attempt(&self, input: &Input, limits: Limits, room: Room) -> Result<Attempt, ProgramError> {
        let mut input = input.fresh()?;
        let Some(build) = &self.build else { return self.launch(input, None, limits, room) };
        let scratch = tempfile::tempdir_in(&build.folder).map_err(machine::cannot_write)?;
        let folder =
            files::working_folder(scratch.path(), &build.text).map_err(machine::cannot_write)?;
        if let Some(name) = &self.input_file {
            files::plant(&mut input, &folder, name).map_err(machine::cannot_write)?;
            input = machine::temporary_file(b"")?;
        }
        let mut attempt = self.launch(input, Some(&folder), limits, room)?;
        attempt.run.written_file =
            files::written(&folder, self.input_file.as_deref(), limits.output)?;
        Ok(attempt)
    }

    /// Also reads what it says on standard error.
    fn launch(
        &self,
        mut input: File,
        folder: Option<&Path>,
        limits: Limits,
        room: Room,
    ) -> Result<Attempt, ProgramError> {
        let start = input.stream_position().ok();
        let mut attempt = self.launch.run(input.try_clone()?, folder, limits, Some(room))?;
        machine::check_room()?;
        let Attempt { run, errors, .. } = &mut attempt;
        run.has_read_input = input.stream_position().ok() != start;
        if let Some(build) = &self.build {
            run.has_read_input |= files::may_read_unseen(&build.text);
            *errors = build.without_paths(errors);
            run.source_line = complaint::source_line(errors, &build.name());
        }
        if let Ending::Crashed(cause) = &run.ending {
            run.objection = complaint::objection(errors);
            if complaint::tells_of_full_heap(errors) {
                run.ending = Ending::OutOfMemory;
            } else if complaint::tells_of_stack_overflow(errors) && !cause.starts_with("stack") {
                run.ending = Ending::Crashed(format!("stack overflow, {cause}"));
            }
        }
        run.error_tail = complaint::telling_lines(errors).into_bytes();
        Ok(attempt)
    }
}

/// Standard input, for as many tries as it takes.
struct Input {
    file: File,
    /// `None` for a pipe.
    start: Option<u64>,
    is_used: Cell<bool>,
}

impl Input {
    fn fresh(&self) -> io::Result<File> {
        let mut file = self.file.try_clone()?;
        if self.is_used.replace(true) {
            let error = || io::Error::other("the run must be repeated, but its input is a pipe");
            file.seek(SeekFrom::Start(self.start.ok_or_else(error)?))?;
        }
        Ok(file)
    }
}
