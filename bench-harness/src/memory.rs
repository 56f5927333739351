//! How much memory a run can have. A peer that runs out aborts the process, so it must be foreseen.

use std::fs;
use std::path::Path;

/// Memory for what is not a filter: batches of keys, and the program.
pub const OVERHEAD_BYTES: u64 = 150 << 20;

/// The part of [`available`] that filters may take.
pub fn for_filters() -> u64 {
    available().saturating_sub(OVERHEAD_BYTES)
}

/// The bytes that can be had without swapping or passing a container's limit. `u64::MAX` if the
/// system does not tell.
pub fn available() -> u64 {
    available_under(Path::new("/"))
}

fn available_under(root: &Path) -> u64 {
    let free = number(&root.join("proc/meminfo"), "MemAvailable:").map(|kib| kib * 1024);
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let limits = groups.lines().filter_map(|group| room_in_group(root, group));
    limits.chain(free).min().unwrap_or(u64::MAX)
}

/// The room left in the control group that a line of `/proc/self/cgroup` names, and in its parents.
fn room_in_group(root: &Path, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    // Version 2 has one tree, and version 1 a tree for each controller.
    let (tree, limit, used) = match controllers {
        "" => ("sys/fs/cgroup", "memory.max", "anon"),
        "memory" => ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
        _ => return None,
    };
    let room = |group: &Path| {
        let folder = root.join(tree).join(group);
        // Cached files are not counted as used, since the kernel gives them up.
        let used = number(&folder.join("memory.stat"), used).unwrap_or(0);
        let limit: u64 = fs::read_to_string(folder.join(limit)).ok()?.trim().parse().ok()?;
        Some(limit.saturating_sub(used))
    };
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
}

/// The number that follows the word `name` in a file.
fn number(path: &Path, name: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    text.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn available_with(files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [("proc/meminfo", "MemAvailable: 1000 kB\n")].iter().chain(files) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        available_under(root.path())
    }

    #[test]
    fn a_containers_limit_counts() {
        assert_eq!(available_with(&[]), 1_024_000);
        let version_2 = [
            ("proc/self/cgroup", "0::/pod/job\n"),
            ("sys/fs/cgroup/pod/job/memory.max", "max\n"),
            ("sys/fs/cgroup/pod/memory.max", "5000\n"),
            ("sys/fs/cgroup/pod/memory.stat", "anon 1000\nfile 3000\n"),
        ];
        assert_eq!(available_with(&version_2), 4000);
        // Inside a container, the group's own folder is mounted as the root of the tree.
        let version_1 = [
            ("proc/self/cgroup", "5:cpu:/x\n4:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
        ];
        assert_eq!(available_with(&version_1), 7000);
    }
}
