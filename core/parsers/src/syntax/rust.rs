use super::Findings;

pub fn check(text: &str) -> Findings {
    let errors = syn::parse_file(text).err().into_iter().flatten();
    let found = errors.map(|error| {
        let message = error.to_string();
        let range = error.span().byte_range();
        if message.starts_with("cannot parse string") {
            (range.start, "unbalanced bracket, or unfinished string or comment".into())
        } else if message.starts_with("unexpected end of input") && range.end == 0 {
            (text.trim_end().len(), message)
        } else {
            (range.start, message)
        }
    });
    let found = found.collect();
    // proc-macro2 otherwise keeps a copy of every text it has read.
    proc_macro2::extra::invalidate_current_thread_spans();
    Ok(found)
}
