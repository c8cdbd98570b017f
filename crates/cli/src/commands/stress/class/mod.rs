//! Marks many solutions at once.

mod entry;
mod marks;
mod roster;
mod shared_tests;
mod table;

use std::{
    borrow::Cow,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Context, Result};
use entry::Entry;
use firemaze_batch::Pool;
use roster::{Roster, Submission};
use serde::Serialize;

use super::{json, save, session::Session};
use crate::{
    exit::{FOUND, TROUBLE},
    messages::{count, shown},
    output::{self, Json},
    progress::Progress,
};

/// What `--save` writes beside the submissions' folders.
const MARKS: &str = "marks.csv";
const TESTS: &str = "tests";

pub fn run(session: &Session) -> Result<u8> {
    let args = session.args;
    let roster = Roster::find(&args.sources, args.save.as_deref())?;
    args.save.as_deref().map(set_marks_aside).transpose()?;
    // A limit by the wall clock is fair only with nothing else running.
    let pool =
        Pool::new(args.time_limit.as_ref().map_or(args.threads.jobs, |_| NonZeroUsize::new(1)));
    let entries = mark_all(session, &pool, &roster.submissions)?;
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_key(|it| it.submission.name.as_os_str());

    let mut saved = None;
    if let Some(folder) = &args.save {
        let skills = session.hunt_for(None).skills();
        output::write_file(&folder.join(MARKS), &marks::csv(&sorted, &skills)?)?;
        let tests = shared_tests::save(session, &pool, &folder.join(TESTS), &sorted)?;
        saved = Some(format!(
            "saved in {}: {MARKS}, a report for each, and {} to fail every wrong solution",
            shown(folder),
            count(tests, "test")
        ));
    }
    let is_ok = entries.iter().all(Entry::is_ok);
    if args.json {
        output::report_json(is_ok, Report::new(&roster, &entries))?;
    } else {
        output::report(table::describe(&sorted, &roster, saved)?.trim_end())?;
    }
    Ok(match () {
        () if entries.iter().any(|entry| entry.verdict() == entry::NOT_TRIED) => TROUBLE,
        () if is_ok => 0,
        () => FOUND,
    })
}

/// Renames an earlier `marks.csv`. It may hold a teacher's notes, and after Ctrl-C it would
/// contradict the new reports.
fn set_marks_aside(folder: &Path) -> Result<()> {
    let mut names = (1..u32::MAX).map(|number| folder.join(format!("{MARKS}.{number}")));
    if folder.join(MARKS).is_file()
        && let Some(unused) = names.find(|name| !name.exists())
    {
        std::fs::rename(folder.join(MARKS), unused)
            .with_context(|| format!("cannot set the earlier {MARKS} aside"))?;
    }
    Ok(())
}

/// Each thread takes the next submission when it is free, so a slow one holds up no other. Each
/// report is saved at once, so Ctrl-C keeps it.
fn mark_all<'a>(session: &Session, pool: &Pool, all: &'a [Submission]) -> Result<Vec<Entry<'a>>> {
    let (next, progress) = (AtomicUsize::new(0), Progress::steps(all.len() as u64));
    let work = |_| {
        let mut entries = Vec::new();
        while let index = next.fetch_add(1, Relaxed)
            && let Some(submission) = all.get(index)
        {
            let started = || next.load(Relaxed).min(all.len());
            let show = |_| {
                let done = started().saturating_sub(pool.threads());
                progress
                    .show(done as u64, format!("{done}/{} {}", all.len(), shown(&submission.name)));
            };
            let entry = Entry::mark(session, submission, show);
            if let Some(folder) = &session.args.save {
                save_report(session, &entry, &folder.join(&submission.folder))
                    .inspect_err(|_| next.store(all.len(), Relaxed))?;
            }
            entries.push((index, entry));
        }
        anyhow::Ok(entries)
    };
    let mut shares = Vec::new();
    let _: ControlFlow<()> = pool.map_in_order(0..pool.threads().min(all.len()), work, |share| {
        shares.push(share);
        ControlFlow::Continue(())
    });
    let mut entries: Vec<_> =
        shares.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    entries.sort_by_key(|(index, _)| *index);
    Ok(entries.into_iter().map(|(_, entry)| entry).collect())
}

/// The report comes last, so a folder that has one is complete.
fn save_report(session: &Session, entry: &Entry, folder: &Path) -> Result<()> {
    output::create_folder(folder)?;
    save::remove_earlier_findings(folder);
    if let Some(outcome) = entry.outcome() {
        save::findings(folder, outcome)?;
    }
    output::write_file(&folder.join("report.txt"), entry.report(session)?.as_bytes())
}

#[derive(Serialize)]
struct Report<'a> {
    skipped_files: usize,
    skipped: Vec<Cow<'a, str>>,
    solutions: Vec<Json<Solution<'a>>>,
}

#[derive(Serialize)]
struct Solution<'a> {
    path: Cow<'a, str>,
    /// Why it could not be built or run.
    error: Option<String>,
    #[serde(flatten)]
    report: json::Scored<'a>,
}

impl<'a> Report<'a> {
    fn new(roster: &'a Roster, entries: &'a [Entry]) -> Self {
        let solution = |entry: &'a Entry| Solution {
            path: entry.submission.path.to_string_lossy(),
            error: entry.error(),
            report: json::Scored::new(entry.score(), entry.outcome()),
        };
        Self {
            skipped_files: roster.skipped.len(),
            skipped: roster.skipped.iter().map(|path| path.to_string_lossy()).collect(),
            solutions: entries.iter().map(|it| Json::new(it.is_ok(), solution(it))).collect(),
        }
    }
}
