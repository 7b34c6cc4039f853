use super::{
    intern::intern,
    script::{Script, push_run},
};
use crate::{rows::Span, text::Pieces};

pub fn solve(before: Pieces, after: Pieces) -> Script {
    let (old, new) = intern(before, after);
    let mut script = Script { removed: Vec::new(), added: Vec::new(), exact: true };
    for op in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
        let (tag, old, new) = op.as_tag_tuple();
        if tag != similar::DiffTag::Equal {
            push_run(&mut script.removed, Span::from(old.start as u32..old.end as u32));
            push_run(&mut script.added, Span::from(new.start as u32..new.end as u32));
        }
    }
    script
}
