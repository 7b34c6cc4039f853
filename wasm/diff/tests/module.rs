#![cfg(target_arch = "wasm32")]

use turnback_core::patch::ParsedFile;
use turnback_core::rows::{Layout, Row, RowRequest, RowWindow};
use turnback_wasm_diff::convert::{from_js, to_js};
use turnback_wasm_diff::{
    Form, comparison::Comparison, diff_lines, input::reserve, parse_patch, print_patch,
};
use wasm_bindgen_test::wasm_bindgen_test;

/// Hands over two texts as JavaScript does.
fn diff(before: &[u8], after: &[u8], form: Form) -> Vec<u32> {
    let both = [before, after].concat();
    // SAFETY: `reserve` gives room for this many bytes, and nothing else is using it.
    unsafe { reserve(both.len()).copy_from(both.as_ptr(), both.len()) };
    diff_lines(before.len(), after.len(), form).unwrap()
}

#[wasm_bindgen_test]
fn a_change_is_found_at_every_offset_of_a_vector() {
    for line in 0..200 {
        let before = "ab\n".repeat(200);
        let after = format!("{}aX\n{}", "ab\n".repeat(line), "ab\n".repeat(199 - line));
        let expected = [1, 1, 1, line as u32, 1, line as u32, 1];
        assert_eq!(diff(before.as_bytes(), after.as_bytes(), Form::File), expected);
        let [before, after] =
            [before, after].map(|text| text.bytes().flat_map(|b| [b, 0]).collect::<Vec<_>>());
        assert_eq!(diff(&before, &after, Form::Utf16), expected);
    }
}

#[wasm_bindgen_test]
fn latin1_is_not_taken_for_a_byte_order_mark() {
    assert_eq!(diff(b"\xff\xfe\na\n\n", b"\xff\xfe\nb\n\n", Form::Latin1), [1, 1, 1, 1, 1, 1, 1]);
}

#[wasm_bindgen_test]
fn rows_are_decoded_by_the_runtime() {
    let file = Comparison::new(b"", b"\xfe\xff\x4e\x2d\0\n", "utf-8").unwrap();
    let request = RowRequest { layout: Layout::Unified, start: 1, count: 9, ..RowRequest::default() };
    let window: RowWindow = from_js(file.rows(to_js(&request).unwrap()).unwrap(), "window").unwrap();
    assert!(
        matches!(&window.rows[..], [Row::Changed { before: None, after: Some(line) }] if line.text == "中")
    );
}

#[wasm_bindgen_test]
fn bad_input_is_an_error_and_the_module_goes_on() {
    assert!(Comparison::new(b"", b"", "no such encoding").is_err());
    assert!(parse_patch(7.into()).is_err());
    assert!(parse_patch("@@ -1 +1 @@".into()).is_err());
    let patch = print_patch(None, 0, b"", Some("a".into()), 0o100644, b"x\n").unwrap();
    let files: Vec<ParsedFile> =
        from_js(parse_patch(str::from_utf8(&patch).unwrap().into()).unwrap(), "files").unwrap();
    assert_eq!(files[0].hunks[0].after, "x\n");
}
