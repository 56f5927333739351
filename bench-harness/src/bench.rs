//! A subject's filter together with its keys: filling it and probing it, untimed.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::estimate::Estimate;
use crate::keys::{KeyId, KeySource, runs};
use crate::stop;
use crate::subjects::{BATCH, DynAdapter, Request, Role, Subject};

/// The size of a cache line.
pub(crate) const LINE_BYTES: u64 = 64;

/// A filter, with what it takes to put keys in and ask for them.
#[expect(missing_debug_implementations)]
pub struct Bench {
    /// The filter.
    pub filter: Box<dyn DynAdapter>,
    /// Whose it is.
    pub subject: &'static Subject,
    /// What it was asked for.
    pub request: Request,
    /// Where its keys come from.
    pub source: KeySource,
}

impl Bench {
    /// An empty filter of `subject` for keys from `source`.
    pub fn new(subject: &'static Subject, request: Request, source: &KeySource) -> Result<Self> {
        let request = Request { text: source.is_text(), ..request };
        let filter = subject.make(request)?;
        let source = match subject.role {
            // The floor is told which lines to read, so none of its time goes on finding them.
            Role::Floor => KeySource::Lines(filter.memory_bytes() as u64 / LINE_BYTES),
            _ => source.clone(),
        };
        Ok(Self { filter, subject, request, source })
    }

    /// A filter that holds the members numbered from 0 up to its capacity.
    pub fn full(subject: &'static Subject, request: Request, source: &KeySource) -> Result<Self> {
        let mut bench = Self::new(subject, request, source)?;
        bench.fill(0..request.capacity)?;
        Ok(bench)
    }

    /// Inserts the members with these numbers, and fails if the filter refuses any.
    pub fn fill(&mut self, members: Range<u64>) -> Result<()> {
        let mode = self.subject.quick_mode();
        for run in runs(members, self.source.batch_size(BATCH)) {
            stop::check()?;
            let refused =
                self.source.with(run.map(KeyId::Member), |keys| self.filter.insert(keys, mode));
            ensure!(refused == 0, "refused keys");
        }
        self.filter.finish()
    }

    /// How many of the keys test present. `id` gives the key for each number.
    pub fn hits(&self, numbers: Range<u64>, id: impl Fn(u64) -> KeyId) -> Result<u64> {
        let (mode, mut hits) = (self.subject.quick_mode(), 0);
        for run in runs(numbers, self.source.batch_size(BATCH)) {
            stop::check()?;
            let present = &mut [false; BATCH][..(run.end - run.start) as usize];
            self.source.with(run.map(&id), |keys| self.filter.contains(keys, present, mode));
            hits += present.iter().filter(|&&present| present).count() as u64;
        }
        Ok(hits)
    }

    /// Fails unless all of these members test present.
    pub fn check_members(&self, members: Range<u64>) -> Result<()> {
        let lost = members.end - members.start - self.hits(members, KeyId::Member)?;
        ensure!(lost == 0, "lost {lost} keys");
        Ok(())
    }

    /// The share of `probes` absent keys that test present.
    pub fn rate(&self, probes: u64) -> Result<Estimate> {
        Ok(Estimate::rate(&[self.hits(0..probes, KeyId::Absent)?], probes))
    }
}
