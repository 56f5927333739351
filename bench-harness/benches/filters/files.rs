//! Saving and loading, each beside a plain copy and checksum of the same bytes.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use bloomlab::{AnyFilter, BlockedFilter, Kind};
use bloomlab_input::show;
use criterion::Criterion;
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{RATE, bench, integers, slow_group, timed};

/// A full filter, its bytes and its file.
struct Saved {
    filter: AnyFilter,
    bytes: Vec<u8>,
    path: PathBuf,
    _folder: TempDir,
}

impl Saved {
    fn new(kind: Kind, size: u64) -> Self {
        let mut filter = AnyFilter::new(kind, size, RATE).unwrap();
        filter.insert_many(&integers(0..size)).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("filter");
        filter.save(&path).unwrap();
        Self { bytes: filter.to_bytes(), filter, path, _folder: folder }
    }

    /// An empty file in place of the saved one.
    fn new_file(&self) -> File {
        fs::remove_file(&self.path).unwrap();
        File::create(&self.path).unwrap()
    }
}

pub fn all(criterion: &mut Criterion) {
    let kinds = [Kind::Blocked, Kind::Counting, Kind::Quotient];
    for (kind, size) in kinds.into_iter().flat_map(|kind| [(kind, 1_000_000), (kind, 50_000_000)]) {
        let mut group = slow_group(criterion, format!("files/{kind}/{}", show::count(size)), size);
        let mut add = |name: &str, time: fn(&Saved) -> Duration| {
            bench(&mut group, name, || Saved::new(kind, size), |saved| time(saved));
        };
        add("copy and checksum", |it| timed(|| (it.bytes.clone(), xxh3_64(&it.bytes))));
        add("to_bytes", |it| timed(|| it.filter.to_bytes()));
        add("from_bytes", |it| timed(|| AnyFilter::from_bytes(&it.bytes).unwrap()));
        if kind == Kind::Blocked {
            add("view", |it| timed(|| BlockedFilter::view(&it.bytes).unwrap()));
        }
        add("read and checksum", |it| {
            timed(|| fs::read(&it.path).map(|bytes| (xxh3_64(&bytes), bytes)).unwrap())
        });
        add("load", |it| timed(|| AnyFilter::load(&it.path).unwrap()));
        add("write and checksum", |it| {
            let mut file = it.new_file();
            timed(|| (std::io::Write::write_all(&mut file, &it.bytes).unwrap(), xxh3_64(&it.bytes)))
        });
        add("save before its sync", |it| {
            let file = it.new_file();
            timed(|| it.filter.write_to(&file).unwrap())
        });
        add("save", |it| timed(|| it.filter.save(&it.path).unwrap()));
    }
}
