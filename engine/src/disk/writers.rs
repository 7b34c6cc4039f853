//! Which files some process holds open for writing. Windows needs no asking: it refuses to replace them.

use super::Disk;
use crate::world::{Command, Platform, System};
use std::collections::{BTreeMap, HashMap};
use turnback_core::sqlite::database_of;

const LSOF_TIMEOUT_MS: f64 = 3000.0;
/// The bits of `open`'s flags that are zero for reading only.
const ACCESS_MODE: u32 = 0o3;

/// Those of the paths that are, each with its process where the system tells, as in `node (4182)`.
pub fn writers_of<'a>(disk: &Disk, paths: &[&'a str]) -> BTreeMap<&'a str, Option<String>> {
    let (mut writers, mut suspects) = (BTreeMap::new(), HashMap::new());
    for &path in paths {
        let native = disk.native(path);
        match disk.files.is_open_for_writing(&native) {
            Some(false) => continue,
            // It may be another user's or a container's. A network file system says so of every file.
            Some(true) if disk.is_local(path) => drop(writers.insert(path, None)),
            _ => {}
        }
        suspects.insert(native, path);
    }
    // Asking `lsof` is slow, so it is kept for where the harm is worst.
    let is_live_database = |native: &String| disk.files.stat(&format!("{}-shm", database_of(native))).is_ok();
    let named = match disk.world.platform() {
        Platform::Linux if !suspects.is_empty() => ask_proc(&*disk.world, &suspects),
        Platform::Mac => {
            ask_lsof(&*disk.world, suspects.keys().filter(|it| is_live_database(it)).cloned().collect())
        }
        _ => Vec::new(),
    };
    writers.extend(
        named.into_iter().filter_map(|(native, process)| Some((*suspects.get(&native)?, Some(process)))),
    );
    writers
}

fn ask_proc(system: &dyn System, suspects: &HashMap<String, &str>) -> Vec<(String, String)> {
    let files = system.files();
    let names = |folder: &str| files.list(folder).unwrap_or_default().into_iter().map(|entry| entry.name);
    let text = |path: String| {
        let mut bytes = Vec::new();
        files
            .read(&path, 0, 256, &mut bytes)
            .map(|()| String::from_utf8_lossy(&bytes).into_owned())
            .unwrap_or_default()
    };
    let mut found = Vec::new();
    for process in names("/proc").filter(|name| name.parse::<u32>().is_ok()) {
        for descriptor in names(&format!("/proc/{process}/fd")) {
            let target = files.read_link(&format!("/proc/{process}/fd/{descriptor}"));
            let Some(target) = target.ok().filter(|target| suspects.contains_key(target)) else { continue };
            let details = text(format!("/proc/{process}/fdinfo/{descriptor}"));
            let flags = details
                .lines()
                .find_map(|line| u32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
            if flags.is_some_and(|flags| flags & ACCESS_MODE != 0) {
                found.push((
                    target,
                    format!("{} ({process})", text(format!("/proc/{process}/comm")).trim_end()),
                ));
            }
        }
    }
    found
}

fn ask_lsof(system: &dyn System, paths: Vec<String>) -> Vec<(String, String)> {
    if paths.is_empty() {
        return Vec::new();
    }
    let args = ["-w", "-Fpcan", "--"].map(String::from).into_iter().chain(paths).collect();
    let command =
        Command { program: "lsof".into(), args, timeout: Some(LSOF_TIMEOUT_MS), ..Command::default() };
    writers_in(&String::from_utf8_lossy(&system.run(&command, &[]).map(|it| it.stdout).unwrap_or_default()))
}

/// Each line is a field, named by its first letter.
fn writers_in(listing: &str) -> Vec<(String, String)> {
    let (mut process, mut program, mut access, mut found) = ("", "", "", Vec::new());
    for (field, value) in listing.lines().filter_map(|line| line.split_at_checked(1)) {
        match field {
            "p" => process = value,
            "c" => program = value,
            "a" => access = value,
            "n" if matches!(access, "w" | "u") => {
                found.push((value.to_owned(), format!("{program} ({process})")))
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn lsof_names_writers_and_readers() {
        let listing = "p7\ncless\nf3\nar\nn/p/a.db\np8\ncsqlite3\nf3\nau\nn/p/a.db\nftxt\na \nn/p/a.db-shm\n";
        assert_eq!(super::writers_in(listing), [("/p/a.db".into(), "sqlite3 (8)".into())]);
    }
}
