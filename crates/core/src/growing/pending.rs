//! A batch on its way through the stages.

use alloc::vec::Vec;

use crate::layout::Layout;
use crate::{Bitmap, Filter, Key};

/// The keys of a batch that no stage asked so far holds, with their places in the batch.
#[derive(Default)]
pub(super) struct Pending {
    pub(super) digests: Vec<u64>,
    pub(super) indexes: Vec<usize>,
    /// Room for a stage's answers.
    pub(super) answers: Vec<bool>,
}

impl Pending {
    pub(super) fn refill(&mut self, keys: &[impl Key]) {
        self.digests.clear();
        self.digests.extend(keys.iter().map(Key::digest));
        self.indexes.clear();
        self.indexes.extend(0..keys.len());
        self.answers.resize(keys.len(), false);
    }

    pub(super) fn drop_present<L: Layout>(&mut self, stages: &[Filter<L, Bitmap>]) {
        for stage in stages.iter().rev() {
            let present = &mut self.answers[..self.digests.len()];
            stage.contains_many(&self.digests, present);
            let mut kept = 0;
            for (i, &present) in present.iter().enumerate() {
                (self.digests[kept], self.indexes[kept]) = (self.digests[i], self.indexes[i]);
                kept += usize::from(!present);
            }
            self.digests.truncate(kept);
            self.indexes.truncate(kept);
        }
    }

    /// How many keys from the front can go into `stage` with no more than `room` of them new.
    pub(super) fn fitting<L: Layout>(&mut self, stage: &Filter<L, Bitmap>, room: u64) -> usize {
        let count = self.digests.len();
        if room >= count as u64 {
            return count;
        }
        let present = &mut self.answers[..count];
        stage.contains_many(&self.digests, present);
        let mut absent = (0..count).filter(|&i| !present[i]);
        absent.nth(room as usize - 1).map_or(count, |last| last + 1)
    }
}
