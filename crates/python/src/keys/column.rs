//! Keys that can be read without the interpreter, and the batches that they are read into.

use std::ops::Range;

/// The digests of a few thousand rows.
#[derive(Default)]
pub struct Batch {
    /// One for each row that is not null.
    pub digests: Vec<u64>,
    /// Which of the batch's rows are null, in order.
    nulls: Vec<usize>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.digests.clear();
        self.nulls.clear();
    }

    pub fn rows(&self) -> usize {
        self.digests.len() + self.nulls.len()
    }

    #[inline(always)]
    pub fn push(&mut self, digest: Option<u64>) {
        match digest {
            Some(digest) => self.digests.push(digest),
            None => self.nulls.push(self.rows()),
        }
    }

    /// The row that digest number `index` came from.
    pub fn row_of(&self, index: usize) -> usize {
        self.nulls.iter().fold(index, |row, &null| row + usize::from(null <= row))
    }

    /// `answers` has a place for each row, and starts with an answer for each digest. This moves
    /// each to its row, and gives the nulls the default.
    pub fn spread<A: Copy + Default>(&self, answers: &mut [A]) {
        let mut end = answers.len();
        for (earlier_nulls, &null) in self.nulls.iter().enumerate().rev() {
            answers.copy_within(null - earlier_nulls..end - earlier_nulls - 1, null + 1);
            answers[null] = A::default();
            end = null;
        }
    }
}

/// A column of keys, of any type or encoding.
pub trait Column: Send + Sync {
    fn rows(&self) -> usize;

    /// `None` for a null.
    fn digest(&self, row: usize) -> Option<u64>;

    /// Adds `rows` to `batch`. Each column has its own copy of this loop, with `digest` inlined.
    fn read(&self, rows: Range<usize>, batch: &mut Batch) {
        rows.for_each(|row| batch.push(self.digest(row)));
    }
}

/// A column whose rows `digest` reads, and which may have nulls.
pub fn nullable(
    rows: usize,
    digest: impl Fn(usize) -> Option<u64> + Send + Sync + 'static,
) -> Box<dyn Column> {
    Box::new(Nullable { rows, digest })
}

/// A column whose rows `digest` reads, and which has no nulls.
pub fn dense(
    rows: usize,
    digest: impl Fn(usize) -> u64 + Send + Sync + 'static,
) -> Box<dyn Column> {
    Box::new(Dense { rows, digest })
}

struct Nullable<F> {
    rows: usize,
    digest: F,
}

impl<F: Fn(usize) -> Option<u64> + Send + Sync> Column for Nullable<F> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn digest(&self, row: usize) -> Option<u64> {
        (self.digest)(row)
    }
}

struct Dense<F> {
    rows: usize,
    digest: F,
}

impl<F: Fn(usize) -> u64 + Send + Sync> Column for Dense<F> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn digest(&self, row: usize) -> Option<u64> {
        Some((self.digest)(row))
    }

    /// With the count known, the loop checks for room once and not at each key.
    fn read(&self, rows: Range<usize>, batch: &mut Batch) {
        batch.digests.extend(rows.map(&self.digest));
    }
}
