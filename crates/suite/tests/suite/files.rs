//! Saving, loading and viewing sound files.

use std::io::{self, Read};
use std::path::Path;

use crate::support::*;

for_each!(variant:
    every_way_out_and_in_agrees,
    the_bytes_do_not_depend_on_order,
    a_large_filter_streams_in,
    the_golden_file_reads_and_is_rewritten,
);
for_each!(layout: views_answer_in_place, the_growing_golden_file_reads_and_is_rewritten);

/// Hands out a few bytes at a time, with interruptions, as a socket may.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            (&mut self.0).take(7).read(buffer)
        }
    }
}

fn every_way_out_and_in_agrees<V: Variant>() {
    let filter = filled::<V>(30_000, 0.01, &[random(0..30_000), vec![1; 300]].concat());
    let (folder, bytes) = (tempfile::tempdir().unwrap(), filter.to_bytes());
    let path = folder.path().join("filter");
    std::fs::write(&path, "an older file").unwrap();
    filter.save(&path).unwrap();
    assert!(std::fs::read(&path).unwrap() == bytes);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(Kind::of(&bytes).unwrap(), V::KIND);

    assert_eq!(Filter::load(&path).unwrap(), filter);
    assert_eq!(Filter::from_bytes(&bytes).unwrap(), filter);
    let json = serde_json::to_string(&filter).unwrap();
    assert_eq!(serde_json::from_str::<Filter<V>>(&json).unwrap(), filter);

    let mut stream = Vec::new();
    filter.write_to(&mut stream).unwrap();
    filter.write_to(&mut stream).unwrap();
    let mut reader = Trickle(&stream, false);
    assert_eq!(Filter::read_from(&mut reader).unwrap(), filter);
    assert!(reader.0 == bytes, "it reads one filter and no more");
}

fn the_bytes_do_not_depend_on_order<V: Variant>() {
    let mut keys = random(0..3000).repeat(6);
    let interleaved = filled::<V>(3000, 0.01, &keys).to_bytes();
    keys.sort();
    assert!(filled::<V>(3000, 0.01, &keys).to_bytes() == interleaved);
}

fn a_large_filter_streams_in<V: Variant>() {
    let filter = filled::<V>(8_000_000, 0.01, &random(0..100_000));
    assert_eq!(Filter::read_from(&filter.to_bytes()[..]).unwrap(), filter);
}

#[test]
fn geometry_is_stored_not_recomputed() {
    let mut filter = ClassicFilter::builder().exact(100, 3).seed(9).build().unwrap();
    filter.extend(0..20);
    let loaded = ClassicFilter::from_bytes(&filter.to_bytes()).unwrap();
    assert_eq!(
        (loaded.bits(), loaded.hashes(), loaded.seed(), hits(&loaded, 0..20)),
        (100, 3, 9, 20)
    );
}

#[cfg(unix)]
#[test]
fn save_follows_a_link_and_refuses_what_is_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target"), folder.path().join("link"));
    std::fs::write(&target, "old").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    let filter = filled::<Blocked>(10, 0.01, &["a"]);
    filter.save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(Filter::load(&target).unwrap(), filter);
    assert_error(filter.save(folder.path()), &["neither a regular file"]);
    std::fs::remove_file(&target).unwrap();
    assert_error(filter.save(&link), &["or a link to one"]);
    assert!(link.is_symlink());
}

#[cfg(unix)]
#[test]
fn save_keeps_who_may_use_the_file_and_refuses_a_read_only_one() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let folder = tempfile::tempdir().unwrap();
    let (path, old) = (folder.path().join("f".repeat(255)), filled::<Blocked>(10, 0.01, &["a"]));
    let set_mode = |mode| std::fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
    let access = || path.metadata().map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
    old.save(&path).unwrap();
    // Only root can give a file away; for others the test is of their own owner and group.
    let _ = std::os::unix::fs::chown(&path, Some(1234), Some(5678));
    set_mode(0o660);
    let before = access();
    old.save(&path).unwrap();
    assert_eq!(access(), before);

    bloomlab_core::check_writable(&path).unwrap();
    set_mode(0o444);
    assert_error(bloomlab_core::check_writable(&path), &["fff: the file is read-only"]);
    assert_error(filled::<Blocked>(10, 0.01, &["b"]).save(&path), &["read-only"]);
    assert_eq!(Filter::load(&path).unwrap(), old);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[allow(unsafe_code)]
fn views_answer_in_place<L: Layout>() {
    let (filter, probes) = (filled::<L>(5000, 1e-4, &random(0..5000)), random(2500..7500));
    let present: Vec<_> = filter.contains_iter(&probes).collect();
    for offset in 0..3 {
        let shifted = [vec![0; offset], filter.to_bytes()].concat();
        let view = Filter::<L>::view(&shifted[offset..]).unwrap();
        assert_eq!(answers(5000, |out| view.contains_many(&probes, out)), present);
        assert!(probes.iter().map(|key| view.contains(key)).eq(present.iter().copied()));
        assert_eq!((view.health(), view.memory_bytes()), (filter.health(), filter.memory_bytes()));
    }

    let mut merged = Filter::<L>::new(5000, 1e-4).unwrap();
    merged.union(&Filter::<L>::view(&filter.to_bytes()).unwrap()).unwrap();
    assert_eq!(merged, filter);

    let file = tempfile::NamedTempFile::new().unwrap();
    filter.save(&file).unwrap();
    // SAFETY: the file is only ever replaced, never written to.
    let mapped = unsafe { Filter::<L>::map(&file) }.unwrap();
    Filter::<L>::new(1, 0.5).unwrap().save(&file).unwrap();
    assert_eq!(answers(5000, |out| mapped.contains_many(&probes, out)), present);
    assert_eq!(
        (mapped.health(), mapped.memory_bytes()),
        (filter.health(), filter.to_bytes().len())
    );
}

/// The keys of every golden file: words, integers, and one key 300 times.
fn golden_keys() -> Vec<u64> {
    let words = (0..100).map(|i| format!("key {i}").digest());
    words.chain(0..100).chain(["often".digest(); 300]).collect()
}

/// These files are what releases have written. They are added to, never replaced.
fn golden(kind: Kind) -> Vec<u8> {
    let name = format!("golden/v1-{kind}.bloom").replace(' ', "-");
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

fn the_golden_file_reads_and_is_rewritten<V: Variant>() {
    let mut built = Filter::<V>::builder().capacity(250).rate(1e-4).seed(42).build().unwrap();
    built.extend(golden_keys());
    assert!(built.to_bytes() == golden(V::KIND));
    assert_eq!(Filter::from_bytes(&golden(V::KIND)).unwrap(), built);
}

fn the_growing_golden_file_reads_and_is_rewritten<L: Layout>() {
    let mut built = Growing::<L>::with_seed(64, 1e-4, 42).unwrap();
    built.insert_many(&golden_keys()).unwrap();
    assert!(built.to_bytes() == golden(L::GROWING_KIND));
    assert_eq!(Growing::from_bytes(&golden(L::GROWING_KIND)).unwrap(), built);
}
