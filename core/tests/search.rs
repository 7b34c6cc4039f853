use turnback_core::query::Matcher;

fn lines(query: &str, regex: bool) -> Vec<u32> {
    let text = "let Timeout = f(30);\r\n\r\nretry timeout timeout\r\nÉTÉ end";
    Matcher::new(query, regex).unwrap().find(text.as_bytes()).iter().map(|found| found.line).collect()
}

#[test]
fn keywords_are_literal_and_all_on_one_line() {
    assert_eq!(lines("timeout", false), [1, 3]);
    assert_eq!(lines("timeout retry", false), [3]);
    assert_eq!(lines("f(30", false), [1]);
    assert_eq!(lines("été", false), [4]);
    assert_eq!(lines("Timeout", false), [1]);
}

#[test]
fn patterns_see_line_ends() {
    assert_eq!(lines(r"timeout\W.*;$", true), [1]);
    assert_eq!(lines("^$", true), [2]);
    assert_eq!(lines("x*", true), [1, 2, 3, 4]);
}

#[test]
fn a_long_line_is_cut_around_the_match() {
    let text = format!("{0}needle{0}", "中".repeat(1000));
    let found = &Matcher::new("needle", false).unwrap().find(text.as_bytes())[0].text;
    assert!(found.starts_with("…中") && found.contains("needle") && found.len() < 260, "{found}");
}

#[test]
fn a_bad_query_names_its_fault() {
    assert_eq!(Matcher::new("(a", true).err().unwrap(), "Invalid regular expression: unclosed group");
    assert_eq!(Matcher::new(" ", false).err().unwrap(), "The query is empty.");
    assert!(Matcher::new("(a{1000}){1000}", true).err().unwrap().contains("size limit"));
}
