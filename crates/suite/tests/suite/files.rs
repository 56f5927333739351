//! Saving, loading and viewing sound files.

use std::path::Path;

use crate::support::*;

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
    let filter = filled::<BlockedFilter>(10, 0.01, &["a"]);
    filter.save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(BlockedFilter::load(&target).unwrap(), filter);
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
    let (path, old) =
        (folder.path().join("f".repeat(255)), filled::<BlockedFilter>(10, 0.01, &["a"]));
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
    assert_error(bloomlab_core::check_writable(folder.path().join("new/")), &["regular file"]);
    set_mode(0o444);
    assert_error(bloomlab_core::check_writable(&path), &["fff: the file is read-only"]);
    assert_error(filled::<BlockedFilter>(10, 0.01, &["b"]).save(&path), &["read-only"]);
    assert_eq!(BlockedFilter::load(&path).unwrap(), old);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

/// The keys of every golden file: words, integers, and one key 300 times.
pub fn golden_keys() -> Vec<u64> {
    let words = (0..100).map(|i| format!("key {i}").digest());
    words.chain(0..100).chain(["often".digest(); 300]).collect()
}

/// These files are what releases have written. They are added to, never replaced.
pub fn golden(kind: Kind) -> Vec<u8> {
    let version = if (kind as u8) < Kind::Quotient as u8 { 1 } else { 2 };
    let name = format!("golden/v{version}-{kind}.bloom").replace(' ', "-");
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}
