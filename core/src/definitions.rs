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
/// They open a block as a method does.
const CONTROLS: [&str; 7] = ["catch", "for", "function", "if", "switch", "while", "with"];
/// Above a definition, they allow others of its name.
const VARIANT_MARKS: [&str; 4] = ["#[cfg(", "overload", ".setter", ".deleter"];
/// They end in a colon, as a key does.
const CLAUSES: [&str; 5] = ["default", "else", "except", "finally", "try"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    File,
    Project,
}

/// Not `.txt`, which may be a list of requirements.
pub(crate) fn is_prose(path: &str) -> bool {
    [".md", ".mdx", ".rst", ".adoc"].iter().any(|ending| path.ends_with(ending))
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
    bare_key(entry.trim_start()).or_else(|| bare_key(without_modifiers(entry)))
}

fn without_modifiers(line: &str) -> &str {
    match line.trim_start().split_once(' ') {
        Some((word, rest)) if MODIFIERS.contains(&word) => without_modifiers(rest),
        _ => line.trim_start(),
    }
}

fn bare_key(entry: &str) -> Option<&str> {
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

/// A method with no keyword, as in `run(a, b) {`.
fn method(line: &str) -> Option<&str> {
    let (name, rest) = without_modifiers(line).split_once('(')?;
    let (parameters, rest) = rest.split_once(')')?;
    let has_body = rest.trim_start().starts_with('{') || (rest.starts_with(':') && rest.contains('{'));
    let is_name = !name.is_empty() && name.chars().all(is_in_name) && !CONTROLS.contains(&name);
    (is_name && has_body && !parameters.contains('(')).then_some(name)
}

/// The names that no other line under the same parent can have without hiding this one, or clashing with it.
pub(crate) fn exclusive<'a>(line: &'a str, above: &str) -> Vec<&'a str> {
    if above.trim_start().starts_with(['@', '#']) && VARIANT_MARKS.iter().any(|mark| above.contains(mark)) {
        return Vec::new();
    }
    let mut own = match key(line).or_else(|| method(line)) {
        Some(name) => vec![name],
        None => defined(line).into_iter().map(|(name, _)| name).collect(),
    };
    // A name that is made of its earlier value is only carried on.
    let value = line.split_once(" = ").map_or("", |(_, value)| value);
    let is_carried_on = |name: &str| {
        let unquoted = value.split(['"', '\'']).step_by(2);
        unquoted
            .flat_map(|code| code.split(|it| !is_in_name(it) && it != '.'))
            .any(|word| word.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    };
    own.retain(|name| *name != "_" && !is_carried_on(name));
    own
}

/// The line without that one of the names it lists, as in `import a, b`.
pub(crate) fn without_name(line: &str, name: &str) -> Option<String> {
    let mut sides = line.match_indices(name).map(|(at, _)| (&line[..at], &line[at + name.len()..]));
    let (left, right) =
        sides.find(|(left, right)| !left.ends_with(is_in_name) && !right.starts_with(is_in_name))?;
    match (left.trim_end().strip_suffix(','), right.strip_prefix(',')) {
        _ if left.ends_with(" as ") => None,
        (_, Some(right)) => Some([left, right.trim_start_matches(' ')].concat()),
        (Some(left), None) => Some([left, right].concat()),
        (None, None) => None,
    }
}
