//! `firemaze stress`

mod class;
mod json;
mod save;
mod session;
mod text;

use std::{io::ErrorKind, path::Path, time::Instant};

use anyhow::{Result, bail};
use firemaze_judge::{Program, ProgramError};
use session::Session;

use crate::{args, exit::FOUND, messages::command_line, output, progress::Progress};

pub fn run(args: &args::Stress) -> Result<u8> {
    let session = Session::new(args)?;
    let source = match &args.sources[..] {
        [] => None,
        [source] if !source.is_dir() => Some(source),
        _ => return class::run(&session),
    };
    let solution = match (source, args.command.split_first()) {
        (Some(source), _) => Some(build(&session, source)?),
        (None, command) => command.map(|(name, arguments)| Program::new(name, arguments)),
    };
    let hunt = session.hunt_for(solution.as_ref());
    let (started, progress) = (Instant::now(), Progress::steps(hunt.duration.as_millis() as u64));
    let outcome = session.test(&hunt, solution.as_ref(), source.map(|it| &**it), |passed| {
        progress.show(started.elapsed().as_millis() as u64, format!("{passed} cases passed"));
    })?;
    drop(progress);

    if let Some(folder) = &args.save {
        save::findings(folder, &outcome)?;
    }
    if args.json {
        output::report_json(
            outcome.is_ok(),
            json::Scored::new(outcome.report.score, Some(&outcome)),
        )?;
    } else {
        output::report(
            text::describe(&outcome, args.save.as_deref(), Some(&outcome.replay))?.trim_end(),
        )?;
    }
    Ok(if outcome.is_ok() { 0 } else { FOUND })
}

fn build(session: &Session, source: &Path) -> Result<Program> {
    session.build(source).or_else(|error| match error.downcast_ref() {
        Some(ProgramError::CannotStart { source: cause, .. })
            if cause.kind() == ErrorKind::Unsupported =>
        {
            bail!(
                "{error:#}; give the command that runs it: firemaze stress -- COMMAND {}",
                command_line([source])
            )
        }
        _ => Err(error),
    })
}
