//! The few programs that are known to write nowhere.

const PROGRAMS: &str = "sleep ls pwd cd echo cat head tail wc grep rg stat which du df ps";
const GIT_VERBS: &str = "status log diff show blame rev-parse ls-files";
/// With these, a program above writes a file or runs another.
const OPTIONS: [&str; 3] = ["--output", "--pre", "--hostname-bin"];
/// Redirects, substitutions, escapes and functions.
const SYNTAX: [char; 9] = ['<', '>', '$', '`', '\\', '(', ')', '{', '}'];

/// `words` is not empty.
pub fn only_reads(words: &[&str]) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_plain = |word: &&str| !word.contains(SYNTAX) && !OPTIONS.iter().any(|it| word.starts_with(it));
    words.iter().all(is_plain)
        && match words {
            ["git", "--no-pager", verb, ..] | ["git", "-C", _, verb, ..] | ["git", verb, ..] => {
                is_in(GIT_VERBS, verb)
            }
            _ => is_in(PROGRAMS, words[0]),
        }
}
