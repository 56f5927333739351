//! A cache on slow storage, with a counting filter in front: a key that the filter rules out costs
//! no read, and an evicted key leaves the filter.
//!
//! `cargo run --release -p bloomlab-counting --example cache`

use std::collections::{HashMap, VecDeque};

use bloomlab_counting::{CountingFilter, Error, Key};

const CAPACITY: usize = 100_000;

struct Cache {
    /// Stands in for a disk.
    storage: HashMap<u64, String>,
    reads: u64,
    oldest_first: VecDeque<u64>,
    filter: CountingFilter,
}

impl Cache {
    fn get(&mut self, key: u64) -> Option<&String> {
        if !self.filter.contains(key) {
            return None;
        }
        self.reads += 1;
        self.storage.get(&key)
    }

    fn put(&mut self, key: u64, value: String) {
        // One insert for each stored key, and one remove when it goes: the filter counts both.
        if self.storage.insert(key, value).is_some() {
            return;
        }
        self.filter.insert(key);
        self.oldest_first.push_back(key);
        if self.oldest_first.len() > CAPACITY
            && let Some(evicted) = self.oldest_first.pop_front()
        {
            self.storage.remove(&evicted);
            self.filter.remove(evicted);
        }
    }
}

fn main() -> Result<(), Error> {
    let filter = CountingFilter::new(CAPACITY as u64, 0.01)?;
    let mut cache =
        Cache { storage: HashMap::new(), reads: 0, oldest_first: VecDeque::new(), filter };
    let (mut hits, mut misses) = (0, 0);
    for request in 0..3_000_000u64 {
        let key = ("request", request).digest() % 500_000;
        if cache.get(key).is_some() {
            hits += 1;
        } else {
            misses += 1;
            cache.put(key, format!("value {key}"));
        }
    }
    let wasted = cache.reads - hits;
    println!("{hits} hits and {misses} misses, of which {wasted} cost a read");
    println!("after {} turnovers: {:?}", misses / CAPACITY, cache.filter.health());
    Ok(())
}
