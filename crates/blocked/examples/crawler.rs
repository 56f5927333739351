//! A crawler's frontier: threads share one filter of the URLs seen, and the crawl is checkpointed
//! and resumed. Each run crawls part of a made-up web, so run it until it says that it is done.
//!
//! `cargo run --release -p bloomlab-blocked --example crawler [CHECKPOINT [CAPACITY]]`

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, thread};

use bloomlab_blocked::{Key, SharedBlockedFilter};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PAGES: u64 = 1_000_000;
const THREADS: usize = 4;
const PAGES_A_ROUND: usize = 100_000;
const ROUNDS_A_RUN: usize = 8;

fn url(page: u64) -> String {
    format!("https://site-{}.example/page/{page}", page % 997)
}

/// Stands in for fetching a page: eight links, the same ones every time.
fn links(page: &str) -> Vec<String> {
    (0..8).map(|link| url((page, link).digest() % PAGES)).collect()
}

/// Returns the links that no thread has seen. When two find one at once, exactly one gets it.
fn crawl(pages: &[String], seen: &SharedBlockedFilter) -> Vec<String> {
    let found: Vec<_> = pages.iter().flat_map(|page| links(page)).collect();
    let mut new = vec![false; found.len()];
    seen.insert_and_report(&found, &mut new);
    found.into_iter().zip(new).filter_map(|(link, new)| new.then_some(link)).collect()
}

/// The filter and the frontier go in one file. Saved apart, a crash between the two could leave a
/// URL marked as seen that is in no frontier.
fn checkpoint(path: &Path, seen: &SharedBlockedFilter, frontier: &[String]) -> Result<()> {
    let draft = path.with_extension("draft");
    let mut file = File::create(&draft)?;
    seen.write_to(&mut file)?;
    file.write_all(frontier.join("\n").as_bytes())?;
    file.sync_all()?;
    Ok(fs::rename(draft, path)?)
}

fn resume(path: &Path, capacity: u64) -> Result<(SharedBlockedFilter, Vec<String>)> {
    if !path.exists() {
        // A false positive is a page never crawled, so the rate is low.
        let seen = SharedBlockedFilter::new(capacity, 1e-9)?;
        seen.insert(url(0));
        return Ok((seen, vec![url(0)]));
    }
    let mut file = File::open(path)?;
    let seen = SharedBlockedFilter::read_from(&mut file)?;
    Ok((seen, io::read_to_string(file)?.lines().map(String::from).collect()))
}

fn main() -> Result<()> {
    let path = env::args_os().nth(1).map_or_else(|| "crawl.checkpoint".into(), PathBuf::from);
    let capacity = env::args().nth(2).map_or(Ok(PAGES), |capacity| capacity.parse())?;
    let (seen, mut frontier) = resume(&path, capacity)?;
    for _ in 0..ROUNDS_A_RUN {
        let pages = frontier.split_off(frontier.len().saturating_sub(PAGES_A_ROUND));
        thread::scope(|scope| {
            let shares = pages.chunks(pages.len().div_ceil(THREADS).max(1));
            let workers: Vec<_> = shares.map(|share| scope.spawn(|| crawl(share, &seen))).collect();
            frontier.extend(workers.into_iter().flat_map(|worker| worker.join().unwrap()));
        });
        // Past its capacity the filter takes new pages for seen ones, and the crawl would end early
        // as if it were done. This round may have skipped some, so it is not saved.
        let health = seen.health();
        if health.over_capacity {
            return Err(format!("the web has more pages than the capacity of {}: delete {} and start again with a larger one", seen.capacity(), path.display()).into());
        }
        checkpoint(&path, &seen, &frontier)?;
        let known = health.estimated_len;
        println!("crawled {:6}, {:6} waiting, about {known} seen", pages.len(), frontier.len());
        if frontier.is_empty() {
            println!("Done. Delete {} to start again.", path.display());
            return Ok(());
        }
    }
    println!("Stopped. Run again to resume from {}.", path.display());
    Ok(())
}
