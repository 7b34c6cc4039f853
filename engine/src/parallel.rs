//! Work on many files, shared among the cores where there are several.

use crate::Result;
use crate::world::System;

/// Starting the threads costs more than so few items do.
#[cfg(feature = "threads")]
const MIN_SHARED_ITEMS: usize = 16;

#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn map<Item: Sync, Out: Send>(
    system: &dyn System,
    items: &[Item],
    work: impl Fn(&Item) -> Out + Send + Sync,
) -> Vec<Out> {
    #[cfg(feature = "threads")]
    if items.len() >= MIN_SHARED_ITEMS && system.threads() > 1 {
        use rayon::prelude::*;
        return items.par_iter().map(work).collect();
    }
    items.iter().map(work).collect()
}

/// Once one fails, no more are begun.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn try_for_each<Item: Sync>(
    system: &dyn System,
    items: &[Item],
    work: impl Fn(&Item) -> Result<()> + Send + Sync,
) -> Result<()> {
    #[cfg(feature = "threads")]
    if items.len() >= MIN_SHARED_ITEMS && system.threads() > 1 {
        use rayon::prelude::*;
        return items.par_iter().try_for_each(work);
    }
    items.iter().try_for_each(work)
}
