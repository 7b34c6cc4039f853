//! The names that a line of code or settings introduces, as far as its words tell.

const KEYWORDS: [&str; 19] = [
    "class",
    "const",
    "def",
    "define",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "interface",
    "let",
    "macro_rules",
    "mod",
    "static",
    "struct",
    "trait",
    "type",
    "val",
    "var",
];
const MODIFIERS: [&str; 14] = [
    "abstract",
    "async",
    "crate",
    "data",
    "declare",
    "default",
    "export",
    "final",
    "mut",
    "private",
    "protected",
    "pub",
    "public",
    "unsafe",
];
/// They end in a colon, as a key does.
const CLAUSES: [&str; 5] = ["default", "else", "except", "finally", "try"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    File,
    Project,
}

pub(crate) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn names(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_in_name(character)).filter(|name| !name.is_empty())
}

/// The names that a line defines, and where they can be used.
pub(crate) fn defined(line: &str) -> Vec<(&str, Scope)> {
    let scope = if line.starts_with(char::is_whitespace) { Scope::File } else { Scope::Project };
    let mut words = names(line).skip_while(|word| MODIFIERS.contains(word)).peekable();
    let is_code = line.trim_start().starts_with(is_in_name) || line.starts_with("#define");
    let found = match words.next().filter(|_| is_code) {
        Some("import" | "from" | "use") => {
            let list = line.split_once(" import ").map_or(line, |parts| parts.1);
            let items = list.split(" from ").next().unwrap_or(list).split([',', '{']);
            let imported =
                items.filter(|item| !item.ends_with("::")).filter_map(|item| names(item).next_back());
            return imported
                .filter(|name| !["import", "type"].contains(name))
                .map(|name| (name, Scope::File))
                .collect();
        }
        Some(keyword) if KEYWORDS.contains(&keyword) => {
            words.find(|word| !KEYWORDS.contains(word) && !MODIFIERS.contains(word))
        }
        Some(name) => line.strip_prefix(name).filter(|rest| rest.starts_with(" = ")).map(|_| name),
        None => None,
    };
    found.map(|name| (name, scope)).into_iter().collect()
}

/// What an entry gives a value to, as in `"a": 1`, `a: 1`, `a = 1`, `export A=1` and `a>=1.0`.
pub(crate) fn key(entry: &str) -> Option<&str> {
    let entry = entry.trim_start().trim_start_matches("export ");
    let (key, rest) = match entry.chars().next()? {
        quote @ ('"' | '\'') => entry[1..].split_once(quote)?,
        _ => entry.split_at(entry.find(|it| !is_in_name(it) && !"-.".contains(it))?),
    };
    let is_given = match rest.trim_start().as_bytes() {
        [b':', b':' | b'/', ..] => false,
        [b':', ..] => !CLAUSES.iter().any(|clause| entry.starts_with(clause) && key == *clause),
        [b'=', ..] | [b'>' | b'~', b'=', ..] => true,
        _ => false,
    };
    (is_given && !key.is_empty()).then_some(key)
}
