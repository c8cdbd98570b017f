//! `firemaze bench`

mod measure;
mod report;
mod workloads;

use std::{ffi::OsString, num::NonZeroUsize};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use firemaze_batch::Pool;
use firemaze_core::Engine;
use firemaze_judge::Program;
use measure::{Contender, Role};

use crate::{
    args,
    exit::FOUND,
    finder,
    inputs::{self, Source},
    output,
    programs::Builder,
    progress::Progress,
};

pub fn run(args: &args::Bench) -> Result<u8> {
    let builder = Builder::new()?;
    let others = args.against.iter().map(|text| {
        Ok(Contender {
            role: Role::Other(text.clone()),
            program: builder.program(text.as_ref(), &[])?,
        })
    });
    let others: Vec<Contender> = others.collect::<Result<_>>()?;
    let sources = finder::expand(&args.inputs)?;
    for source in &sources {
        source.open(true)?;
        ensure!(
            source.len.is_some(),
            "{source} is not a regular file, so it cannot be read again and again"
        );
        ensure!(
            others.is_empty() || !inputs::is_packed(&source.path),
            "unpack {source} first: other programs get the file as it is"
        );
    }

    let free = fs4::available_space(builder.path()).unwrap_or(u64::MAX);
    ensure!(
        !sources.is_empty() || args.size.0 <= free,
        "--size is more than the {} that are free for temporary files",
        ByteSize(free).display().si()
    );

    let total = if sources.is_empty() { workloads::STANDARD.len() } else { sources.len() };
    let progress = Progress::steps((total * (args.runs.get() + 1)) as u64);
    let mut results = Vec::new();
    let mut time = |name: String, source: &Source| -> Result<()> {
        let contenders = [own_contenders(args, source)?, others.clone()].concat();
        let done = results.len() * (args.runs.get() + 1);
        let show = |round| progress.show((done + round) as u64, format!("timing {name}"));
        results.push(measure::measure(name.clone(), source, contenders, args, show)?);
        Ok(())
    };
    for source in &sources {
        time(source.to_string(), source)?;
    }
    for workload in workloads::STANDARD.iter().filter(|_| sources.is_empty()) {
        let path = builder.path().join("workload.in");
        progress.show(0, format!("making {}", workload.name));
        workload.write(args, &path)?;
        time(workload.name.to_owned(), &Source::new(&path))?;
    }
    drop(progress);

    let has_failure =
        results.iter().flat_map(|result| &result.entries).any(|(_, timing)| timing.is_err());
    if args.json {
        output::report_json(!has_failure, report::Report::new(args, &results))?;
    } else {
        output::report(report::table(args, &results)?.trim_end())?;
    }
    Ok(if has_failure { FOUND } else { 0 })
}

/// Firemaze is timed as a whole process, like the other programs.
fn own_contenders(args: &args::Bench, source: &Source) -> Result<Vec<Contender>> {
    let mut thread_counts: Vec<usize> = args.jobs.iter().copied().map(NonZeroUsize::get).collect();
    if thread_counts.is_empty() {
        thread_counts = vec![1, Pool::new(None).threads()];
    }
    thread_counts.sort_unstable();
    thread_counts.dedup();
    let firemaze = std::env::current_exe().context("cannot find firemaze itself")?;
    let contender = |engine: Engine, threads: usize| {
        let simd = args.simd.unwrap_or_default();
        let options = format!("solve --engine {} -j {threads} --simd {simd}", engine.name());
        let format = args.format.map(|format| format!("--format={format}"));
        let words = options.split(' ').chain(format.as_deref()).chain(["--"]).map(OsString::from);
        let program = Program::new(&firemaze, words.chain([source.path.clone().into()]));
        Contender { role: Role::Firemaze { engine, threads }, program }
    };
    let with_engine =
        |&engine| thread_counts.iter().map(move |&threads| contender(engine, threads));
    let engines = Engine::ALL.iter().filter(|&&it| it == Engine::Auto || Some(it) == args.engine);
    Ok(engines.flat_map(with_engine).collect())
}
