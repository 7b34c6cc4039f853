//! Archivers and compressors, which read or replace what they are given according to their options.

use super::arguments::{any_value_of, has_short, operands};
use super::places::resolve;
use super::walk::Shell;

impl Shell {
    /// gzip and its kin put their result in the file's place, unless told otherwise.
    pub fn compressor(&mut self, name: &str, args: &[&str]) {
        let keeps = "cklt".chars().any(|flag| has_short(args, flag, "S"))
            || ["--stdout", "--keep", "--list", "--test"].iter().any(|flag| args.contains(flag))
            || (["zstd", "unzstd", "lz4"].contains(&name) && !args.contains(&"--rm"));
        for path in operands(args, &["-S"]) {
            if !keeps {
                self.changes(path);
            }
            self.may_change(path);
        }
    }

    pub fn tar(&mut self, args: &[&str]) {
        // Its first options need no dash.
        let first = args.first().filter(|first| !first.starts_with('-'));
        let extracts = first.is_some_and(|first| first.contains('x'))
            || has_short(args, 'x', "fC")
            || args.contains(&"--extract");
        let folder = any_value_of(args, &["-C", "--directory"]).unwrap_or(".");
        if extracts {
            self.works_in(folder);
        }
        for word in operands(&args[usize::from(first.is_some())..], &["-C", "--directory"]) {
            let member = resolve(&resolve(&self.cwd, folder), word);
            if args.contains(&"--remove-files") {
                self.changes(&member);
            }
            self.may_change(word);
            self.may_change(&member);
        }
    }

    pub fn zip(&mut self, name: &str, args: &[&str]) {
        if name == "unzip" && !"clptvZ".chars().any(|flag| has_short(args, flag, "dP")) {
            self.works_in(any_value_of(args, &["-d"]).unwrap_or("."));
        }
        let moves = name == "zip" && (has_short(args, 'm', "") || args.contains(&"--move"));
        for path in operands(args, &["-d"]) {
            if moves {
                self.changes(path);
            }
            self.may_change(path);
        }
    }
}
