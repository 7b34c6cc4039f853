use turnback_core::rows::{Layout, Row, RowRequest};
use turnback_core::{file_diff::FileDiff, merge::merge, text};

const CHINESE: &str = "// 这个函数计算两个数字的总和\n// 如果输入无效则返回错误信息\n";

fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_are_decoded_as_people_saved_them() {
    for bytes in [CHINESE.into(), format!("\u{feff}{CHINESE}").into(), gbk(CHINESE), utf16(CHINESE)] {
        assert!(!text::is_binary(&bytes));
        assert_eq!(text::decode(&bytes), CHINESE);
        assert_eq!(text::lines(&bytes).len(), 2);
    }
    assert_eq!(text::decode(b"un caf\xe9 tr\xe8s fort"), "un café très fort");
}

#[test]
fn nul_marks_a_binary() {
    assert!(text::is_binary(b"PK\x03\x04\0"));
    assert!(text::is_binary(b"\xff\xfe\0\0a\0\0\0"));
    assert!(!text::is_binary(b""));
}

#[test]
fn utf16_lines_end_only_at_whole_line_feeds() {
    let bytes = utf16("上ਊĀ\nb");
    assert_eq!(text::lines(&bytes), [&bytes[..10], &bytes[10..]]);
}

#[test]
fn each_side_is_shown_in_its_own_encoding() {
    let file = FileDiff::new(gbk(CHINESE).into(), utf16(CHINESE).into());
    let request = RowRequest { layout: Layout::Split, start: 1, count: 1, ..RowRequest::default() };
    let [Row::Changed { before: Some(before), after: Some(after) }] = &file.rows(&request).rows[..] else {
        panic!("expected one changed row");
    };
    assert_eq!([&before.text, &after.text], [CHINESE.lines().next().unwrap(); 2]);
    assert_eq!((file.row_counts().unified, file.row_counts().split), (5, 3));
    assert_eq!(file.hunk_bytes(0), (&gbk(CHINESE)[..], &utf16(CHINESE)[..]));
}

#[test]
fn an_overlap_is_decoded_and_capped() {
    let long = gbk(&CHINESE.repeat(200));
    let merged = merge(b"base\n", &gbk(CHINESE.replace("//", "#").as_str()), &long);
    assert_eq!(merged.bytes, long);
    assert_eq!(merged.overlaps[0].current, CHINESE.replace("//", "#"));
    let quoted = merged.overlaps[0].wanted.strip_suffix('…').unwrap();
    assert!(CHINESE.repeat(100).starts_with(quoted));
}
