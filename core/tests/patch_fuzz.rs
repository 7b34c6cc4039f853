//! For a longer run: FUZZ_ROUNDS=10000000 cargo test -p turnback-core --test patch_fuzz

use fastrand::Rng;
use turnback_core::patch::{parse, parse_apply_patch};

const SEEDS: [&str; 4] = [
    "diff --git a/x y b/x y\nindex 1..2 100644\n--- a/x y\t\n+++ b/x y\t\n@@ -1,2 +1,2 @@ f\n a\n-b\n\\ No newline\n+é\n",
    "diff --git \"a/\\303\\t\" b/z\nold mode 100644\nnew mode 100755\nrename from \"\\303\\t\"\nrename to z\n\
     diff --git a/中 b/中\nnew file mode 100644\nGIT binary patch\nliteral 0\n",
    "--- /dev/null\r\n+++ b/n\r\n@@ -0,0 +1 @@\r\n+a\r\n",
    "*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n*** Update File: c\n*** Move to: d\n@@ f\n a\n-é\n+c\n\
     *** End of File\n*** End Patch\n",
];
const SCRAPS: [&str; 14] =
    ["", "\n", "\r", "\"", "\\", "\\777", " ", "-", "+", "@@", "0", "4294967295", "😀", "\u{feff}"];

fn mutated(rng: &mut Rng) -> String {
    let mut text: Vec<char> = rng.choice(SEEDS).unwrap().chars().collect();
    for _ in 0..rng.usize(1..5) {
        let start = rng.usize(..=text.len());
        let end = text.len().min(start + rng.choice([0, 1, 1, 4, 40, 400]).unwrap());
        let new: Vec<char> = match rng.u8(..4) {
            0 => rng.choice(SEEDS).unwrap().chars().skip(rng.usize(..100)).take(rng.usize(..60)).collect(),
            _ => rng.choice(SCRAPS).unwrap().chars().collect(),
        };
        text.splice(start..end, new);
    }
    text.into_iter().collect()
}

#[test]
fn mangled_patches_are_parsed_or_refused() {
    let rounds: usize = std::env::var("FUZZ_ROUNDS").map_or(50_000, |rounds| rounds.parse().unwrap());
    let mut rng = Rng::with_seed(1);
    let mut parsed = 0;
    for _ in 0..rounds {
        let patch = mutated(&mut rng);
        for result in [parse(&patch), parse_apply_patch(&patch)] {
            match result {
                Ok(files) => {
                    parsed += 1;
                    let changed: u32 =
                        files.iter().flat_map(|file| &file.hunks).map(|h| h.added + h.removed).sum();
                    assert!(changed as usize <= patch.lines().count(), "{patch:?}");
                }
                Err(error) => assert!((1..=patch.lines().count().max(1)).contains(&error.line), "{patch:?}"),
            }
        }
    }
    assert!(parsed > rounds / 5, "the mutations leave too few patches whole to reach deep");
}
