//! Choosing a filter by its total cost. `recommend` makes one such choice, and the report's map
//! one for each cell.
//!
//! The cost is that of Lang, Neumann, Kemper and Boncz in "Performance-Optimal Filtering": a
//! lookup's time plus the rate times the cost of a false positive. Here inserts count too.

use crate::estimate::Estimate;
use crate::subjects::Subject;

/// The share of inserts among operations, unless the user gives one.
pub const USUAL_INSERT_SHARE: f64 = 0.5;

/// What a program does with its filter.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// The share of operations that are inserts. The rest are lookups.
    pub insert_share: f64,
    /// Whether each key that is inserted is later removed.
    pub deletes: bool,
    /// The nanoseconds that a false positive wastes.
    pub miss_cost: f64,
}

/// A subject at one rate, as measured. Times are nanoseconds a key.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub subject: &'static Subject,
    pub asked: f64,
    pub rate: Estimate,
    pub bytes: u64,
    pub lookup: Estimate,
    pub insert: Estimate,
    pub remove: Option<Estimate>,
}

impl Workload {
    /// The nanoseconds that an average operation costs with `candidate`.
    pub fn cost(self, candidate: &Candidate) -> Estimate {
        // No candidate misses its rate, and a few hits at a low rate would only add noise. So it
        // counts as the rate asked for, unless it was shown to be lower.
        let rate = candidate.asked.min(candidate.rate.high);
        let lookup = candidate.lookup + Estimate::exact(rate * self.miss_cost);
        let remove = candidate.remove.filter(|_| self.deletes).unwrap_or(Estimate::exact(0.0));
        lookup.map(|time| time * (1.0 - self.insert_share))
            + (candidate.insert + remove).map(|time| time * self.insert_share)
    }

    /// Whether `candidate` costs clearly less than having no filter, with which every lookup is a
    /// false positive.
    pub fn beats_no_filter(self, candidate: &Candidate) -> bool {
        let without = Estimate::exact(self.miss_cost * (1.0 - self.insert_share));
        self.cost(candidate).clearly_below(without)
    }

    /// The candidate with the least cost. A tie goes to the smaller.
    pub fn choose<'a>(
        self,
        candidates: impl IntoIterator<Item = &'a Candidate>,
    ) -> Option<&'a Candidate> {
        smallest_of_fastest(candidates, |it| (self.cost(it), it.bytes))
    }
}

/// The smallest of the items that the fastest does not clearly beat. `figures` gives an item's
/// time and its bytes.
pub fn smallest_of_fastest<T: Copy>(
    items: impl IntoIterator<Item = T>,
    figures: impl Fn(T) -> (Estimate, u64),
) -> Option<T> {
    let mut items: Vec<_> = items.into_iter().map(|item| (item, figures(item))).collect();
    items.sort_by(|(_, (a, _)), (_, (b, _))| a.at_most().total_cmp(&b.at_most()));
    let &(_, (fastest, _)) = items.first()?;
    // However wide its quartiles, an item that is this much slower is not tied.
    let is_tied =
        |time: Estimate| !fastest.clearly_below(time) && time.at_most() < 1.5 * fastest.at_most();
    items.retain(|&(_, (time, _))| time == fastest || is_tied(time));
    items.into_iter().min_by_key(|&(_, (_, bytes))| bytes).map(|(item, _)| item)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::subjects;

    const EVEN: Workload = Workload { insert_share: 0.5, deletes: false, miss_cost: 0.0 };

    fn candidate(name: &str, bytes: u64, lookup: f64, insert: f64) -> Candidate {
        Candidate {
            subject: subjects::find(name).unwrap(),
            asked: 0.01,
            rate: Estimate::exact(0.01),
            bytes,
            lookup: Estimate::exact(lookup),
            insert: Estimate::exact(insert),
            remove: Some(Estimate::exact(insert)),
        }
    }

    fn pick(workload: Workload, candidates: &[Candidate]) -> &'static str {
        workload.choose(candidates).unwrap().subject.name
    }

    #[test]
    fn a_tie_goes_to_the_smaller_filter() {
        let blocked = candidate("blocked", 100, 2.59, 2.59);
        assert_eq!(pick(EVEN, &[candidate("counting", 300, 2.33, 2.33), blocked]), "blocked");
        assert_eq!(pick(EVEN, &[candidate("counting", 300, 2.0, 2.0), blocked]), "counting");
        let noisy = Estimate { value: Some(2.0), low: 1.9, high: 3.5 };
        let counting = Candidate { lookup: noisy, ..candidate("counting", 300, 2.0, 2.0) };
        assert_eq!(pick(EVEN, &[counting, blocked]), "blocked");
    }

    #[test]
    fn the_workload_decides() {
        let both = [candidate("counting", 300, 2.0, 20.0), candidate("qfilter", 100, 10.0, 10.0)];
        assert_eq!(pick(Workload { insert_share: 0.0, ..EVEN }, &both), "counting");
        assert_eq!(pick(Workload { insert_share: 1.0, ..EVEN }, &both), "qfilter");
        let dear = Workload { deletes: true, miss_cost: 1000.0, ..EVEN };
        assert_eq!(dear.cost(&both[0]).value, Some((2.0 + 10.0 + 20.0 + 20.0) / 2.0));
        assert!(dear.beats_no_filter(&both[0]) && !EVEN.beats_no_filter(&both[0]));
    }
}
