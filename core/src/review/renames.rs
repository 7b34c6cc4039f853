//! Pairing a deleted file with a created one that has the same or much the same content.

use super::net_change::{NetChange, are_alike};
use crate::history::State;
use crate::versions::Versions;
use crate::{paths, text};
use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

const EMPTY_FILE: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
/// As in git, half of the bytes must be shared.
const MIN_SIMILARITY: f64 = 0.5;
/// Past either bound, the files that are left count as renamed only if their bytes are the same.
const MAX_PAIRS: usize = 250_000;
const MAX_STEPS: usize = 50_000_000;

pub(super) fn pair<'a>(mut nets: Vec<NetChange<'a>>, versions: &dyn Versions) -> Vec<NetChange<'a>> {
    let indices = |side: fn(&NetChange) -> bool| {
        (0..nets.len()).filter(|&index| side(&nets[index])).collect::<Vec<_>>()
    };
    let mut deleted = indices(|net| net.after == State::Absent && net.before.hash().is_some());
    let mut created = indices(|net| net.before == State::Absent && net.after.hash().is_some());
    let mut pairs = moved_whole(&nets);
    let mut taken = vec![false; nets.len()];
    pairs.iter().for_each(|&(old, new)| (taken[old], taken[new]) = (true, true));
    for stage in 0..3 {
        if deleted.is_empty() || created.is_empty() {
            break;
        }
        let candidates = match stage {
            0 | 1 => identical(&nets, &deleted, &created, stage == 0),
            _ => similar(&nets, &deleted, &created, versions),
        };
        for (old, new) in candidates {
            let fits = nets[old].path != nets[new].path && are_alike(nets[old].last(), nets[new].last());
            if fits && !taken[old] && !taken[new] {
                (taken[old], taken[new]) = (true, true);
                pairs.push((old, new));
            }
        }
        deleted.retain(|&index| !taken[index]);
        created.retain(|&index| !taken[index]);
    }

    let mut absorbed = vec![false; nets.len()];
    for (old, new) in pairs {
        let NetChange { path, before, edits, .. } = nets[old].clone();
        let renamed = &mut nets[new];
        (renamed.from, renamed.before) = (Some(path), before);
        renamed.edits.extend(edits);
        renamed.edits.sort_by_key(|edit| edit.id);
        absorbed[old] = true;
    }
    nets.into_iter().zip(absorbed).filter_map(|(net, absorbed)| (!absorbed).then_some(net)).collect()
}

/// What has no bytes to compare is known by its identity.
fn moved_whole(nets: &[NetChange]) -> Vec<(usize, usize)> {
    let identity = |net: &NetChange| net.last().identity.map(f64::to_bits);
    let gone =
        nets.iter().enumerate().filter(|(_, net)| net.after == State::Absent && net.before.is_listed());
    let mut gone: HashMap<u64, usize> =
        gone.filter_map(|(index, net)| Some((identity(net)?, index))).collect();
    let come =
        nets.iter().enumerate().filter(|(_, net)| net.before == State::Absent && net.after.is_listed());
    let source_of = |(new, net): (usize, &NetChange)| {
        let source = &nets[*gone.get(&identity(net)?)?];
        let is_whole = source.before.is_uncaptured()
            || net.after.is_uncaptured()
            || (net.after.is_large() && source.before == net.after);
        (is_whole && are_alike(source.last(), net.last()))
            .then(|| Some((gone.remove(&identity(net)?)?, new)))?
    };
    come.filter_map(source_of).collect()
}

/// Empty files are all the same, so only a shared name ties two of them together.
fn identical(
    nets: &[NetChange],
    deleted: &[usize],
    created: &[usize],
    same_name: bool,
) -> Vec<(usize, usize)> {
    let name = |index: usize| same_name.then(|| paths::name(nets[index].path));
    let mut sources: HashMap<_, VecDeque<usize>> = HashMap::new();
    for &old in deleted.iter().filter(|&&old| same_name || nets[old].before.hash() != Some(EMPTY_FILE)) {
        sources.entry((nets[old].before.hash(), name(old))).or_default().push_back(old);
    }
    let mut source_of = |new: usize| sources.get_mut(&(nets[new].after.hash(), name(new)))?.pop_front();
    created.iter().filter_map(|&new| Some((source_of(new)?, new))).collect()
}

/// The most similar pairs first.
fn similar(
    nets: &[NetChange],
    deleted: &[usize],
    created: &[usize],
    versions: &dyn Versions,
) -> Vec<(usize, usize)> {
    if deleted.len().saturating_mul(created.len()) > MAX_PAIRS {
        return Vec::new();
    }
    let sketch = |index: usize, state: &State| Some((index, Sketch::of(&versions.read(state.hash()?)?)?));
    let olds: Vec<_> = deleted.iter().filter_map(|&old| sketch(old, &nets[old].before)).collect();
    let mut scored = Vec::new();
    let mut steps = 0;
    for (new, target) in created.iter().filter_map(|&new| sketch(new, &nets[new].after)) {
        for (old, source) in &olds {
            let score = source.similarity(&target, &mut steps);
            if score >= MIN_SIMILARITY {
                scored.push((score, *old, new));
            }
        }
        if steps > MAX_STEPS {
            break;
        }
    }
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    scored.into_iter().map(|(_, old, new)| (old, new)).collect()
}

/// Whether the two could be one file, as a rename's ends must.
pub(crate) fn are_similar(one: &State, other: &State, versions: &dyn Versions) -> bool {
    let sketch = |state: &State| Sketch::of(&versions.read(state.hash()?)?);
    let similarity = || Some(sketch(one)?.similarity(&sketch(other)?, &mut 0));
    one.hash() == other.hash() || similarity() >= Some(MIN_SIMILARITY)
}

/// A text as the sorted hashes and lengths of its lines, with long lines cut into pieces. Only letters and digits
/// count, so a file is still known once a formatter has been over it.
struct Sketch {
    pieces: Vec<(u64, usize)>,
    size: usize,
}

impl Sketch {
    fn of(bytes: &[u8]) -> Option<Sketch> {
        if text::is_binary(bytes) {
            return None;
        }
        let weigh = |piece: &[u8]| {
            let mut hasher = DefaultHasher::new();
            piece.hash(&mut hasher);
            (hasher.finish(), piece.len())
        };
        let ending = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
        let counts = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || *byte == ending;
        let letters: Vec<u8> = bytes.iter().copied().filter(counts).collect();
        let lines = letters.split(|byte| *byte == ending);
        let mut pieces: Vec<_> = lines.flat_map(|line| line.chunks(64)).map(weigh).collect();
        pieces.sort_unstable();
        let size = pieces.iter().map(|piece| piece.1).sum();
        (size > 0).then_some(Sketch { pieces, size })
    }

    fn similarity(&self, other: &Sketch, steps: &mut usize) -> f64 {
        let larger = self.size.max(other.size) as f64;
        if (self.size.min(other.size) as f64) < larger * MIN_SIMILARITY {
            return 0.0;
        }
        *steps += self.pieces.len() + other.pieces.len();
        let mut theirs = other.pieces.iter().peekable();
        let shared = self.pieces.iter().filter_map(|(hash, size)| {
            while theirs.next_if(|piece| piece.0 < *hash).is_some() {}
            theirs.next_if(|piece| piece.0 == *hash).map(|piece| piece.1.min(*size))
        });
        shared.sum::<usize>() as f64 / larger
    }
}
