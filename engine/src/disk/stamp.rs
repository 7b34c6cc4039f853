//! Stamps tell that a path may have changed, without reading it. They are part of the store format.

use crate::world::{Platform, Stat};

/// A second write within one tick of the file system's clock leaves the same timestamps.
const FINE_TICK_MS: f64 = 20.0;
const COARSE_TICK_MS: f64 = 2000.0;

/// A positive 52-bit hash: one number per file keeps the cache small, and fits a JavaScript number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Stamp(pub i64);

impl Stamp {
    /// Matches no file, so the path is read again.
    pub const UNTRUSTED: Stamp = Stamp(0);
    /// A folder whose contents have not been captured yet.
    pub const UNLISTED: Stamp = Stamp(-1);

    /// Differs whenever the path may have changed.
    pub fn of(stat: &Stat) -> Stamp {
        hash([stat.mode.into(), stat.size, stat.inode, stat.modified_at, stat.changed_at])
    }

    /// The stamp to remember for a path that was read at `read_at` or later.
    pub fn trusted(stat: &Stat, read_at: f64) -> Stamp {
        let tick = tick_of(stat);
        let is_fresh = stat.changed_at > read_at - tick || (stat.modified_at - read_at).abs() < tick;
        if is_fresh { Stamp::UNTRUSTED } else { Stamp::of(stat) }
    }

    pub fn time_until_trusted(stat: &Stat, now: f64) -> f64 {
        (stat.changed_at + tick_of(stat) + 1.0 - now).clamp(0.0, tick_of(stat) + 1.0)
    }

    /// Of anything but a folder in view: whether it is as it was.
    pub fn matches(self, stat: &Stat) -> bool {
        self == Stamp::of(stat) || (stat.is_folder() && self == Stamp::identity(stat))
    }

    /// Stays the same when the path is renamed or written to.
    pub fn identity(stat: &Stat) -> Stamp {
        hash([stat.inode, stat.born_at, 0.0, 0.0, 0.0])
    }

    /// For anything but a folder in view. A rebuildable folder's own timestamps change all the time, and mean nothing.
    pub fn of_leaf(stat: &Stat) -> Stamp {
        if stat.is_folder() { Stamp::identity(stat) } else { Stamp::of(stat) }
    }
}

fn tick_of(stat: &Stat) -> f64 {
    if stat.changed_at % 10.0 == 0.0 { COARSE_TICK_MS } else { FINE_TICK_MS }
}

fn hash(numbers: [f64; 5]) -> Stamp {
    let (mut high, mut low) = (0x1f3d_5b79_u32, 0x6a09_e667_u32);
    for bits in numbers.map(f64::to_bits) {
        for word in [bits as u32, (bits >> 32) as u32] {
            high = (high ^ word).wrapping_mul(0x85eb_ca6b);
            high ^= high >> 13;
            low = (low ^ word).wrapping_mul(0xc2b2_ae35);
            low ^= low >> 16;
        }
    }
    Stamp((i64::from(high >> 12) << 32) + i64::from(low) + 1)
}

/// When the file itself was made, where that is known. A rename keeps it.
pub fn birth_of(stat: &Stat, platform: Platform) -> Option<f64> {
    // Elsewhere, unpacking or copying a file can date its birth back, along with its last write.
    let may_be_backdated = platform != Platform::Linux && stat.born_at >= stat.modified_at;
    (stat.born_at > 0.0 && !may_be_backdated).then_some(stat.born_at)
}
