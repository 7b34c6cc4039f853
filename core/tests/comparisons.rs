use std::cell::Cell;
use std::rc::Rc;
use turnback_core::history::State;
use turnback_core::review::{Comparisons, Content};
use turnback_core::versions::Versions;

/// Each version is a megabyte that begins with its name.
#[derive(Default)]
struct Store {
    reads: Cell<u32>,
    damaged: Cell<bool>,
}

impl Versions for Store {
    fn read(&self, hash: &str) -> Option<Rc<[u8]>> {
        self.reads.set(self.reads.get() + 1);
        (!self.damaged.get()).then(|| format!("{hash}\n{}", "x".repeat(1 << 20)).into_bytes().into())
    }

    fn offer(&self, _: &[u8]) -> String {
        unreachable!()
    }
}

fn file(name: u32) -> State {
    State::File { hash: name.to_string(), mode: 0o644 }
}

#[test]
fn a_pair_is_read_again_only_once_others_have_crowded_it_out() {
    let (store, mut comparisons) = (Store::default(), Comparisons::default());
    let mut reads_for = |name| {
        store.reads.set(0);
        comparisons.between(&State::Absent, &file(name), &store);
        store.reads.get()
    };
    assert_eq!([0, 1, 0, 1].map(&mut reads_for), [1, 1, 0, 0]);
    assert_eq!((2..20).map(&mut reads_for).sum::<u32>(), 18);
    assert_eq!([19, 0].map(&mut reads_for), [0, 1]);
}

#[test]
fn a_repaired_version_is_compared_anew() {
    let (store, mut comparisons) = (Store::default(), Comparisons::default());
    for (damaged, content) in [(true, Content::Damaged), (false, Content::Text)] {
        store.damaged.set(damaged);
        assert_eq!(comparisons.between(&file(1), &file(2), &store).content, content);
    }
}
