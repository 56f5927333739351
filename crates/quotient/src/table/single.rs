//! Single calls: the kernel, and then the slow path in `crowded` if the bin turns out to need it.

use fearless_simd::Simd;

use super::Table;
use crate::cpu::{Call, run};
use crate::shape::Fingerprint;

struct Contains<'a>(&'a Table, Fingerprint);
struct Insert<'a>(&'a mut Table, Fingerprint);
struct Remove<'a>(&'a mut Table, Fingerprint);

impl Call for Contains<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) -> bool {
        let Self(table, fingerprint) = self;
        let found = table.kernel(simd).specialised(
            #[inline(always)]
            |kernel| kernel.contains(table.words(), fingerprint),
        );
        found.unwrap_or_else(|| table.contains_crowded(fingerprint))
    }
}

impl Call for Insert<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) -> bool {
        let Self(table, fingerprint) = self;
        // The insert that makes the table grow takes the slow path too.
        if table.stored < table.limit {
            let is_new = table.kernel(simd).specialised(
                #[inline(always)]
                |kernel| kernel.insert(table.words_mut(), fingerprint),
            );
            if let Some(is_new) = is_new {
                table.stored += 1;
                return is_new;
            }
        }
        table.insert_crowded(fingerprint)
    }
}

impl Call for Remove<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) -> bool {
        let Self(table, fingerprint) = self;
        let removed = table.kernel(simd).specialised(
            #[inline(always)]
            |kernel| kernel.remove(table.words_mut(), fingerprint),
        );
        table.stored -= u64::from(removed == Some(true));
        removed.unwrap_or_else(|| table.remove_crowded(fingerprint))
    }
}

impl Table {
    pub(crate) fn contains(&self, fingerprint: Fingerprint) -> bool {
        run(self.level(), Contains(self, fingerprint))
    }

    /// Adds a copy, and tells whether it is the first.
    pub(crate) fn insert(&mut self, fingerprint: Fingerprint) -> bool {
        run(self.level(), Insert(self, fingerprint))
    }

    /// Takes a copy out, and tells whether there was one.
    pub(crate) fn remove(&mut self, fingerprint: Fingerprint) -> bool {
        run(self.level(), Remove(self, fingerprint))
    }

    /// How many copies it holds.
    pub(crate) fn count(&self, fingerprint: Fingerprint) -> u64 {
        u64::from(self.stored_copies(fingerprint)) + self.surplus.get(&fingerprint).unwrap_or(&0)
    }
}
