//! The threads of one run.

use rayon::prelude::*;

/// The same as a main thread's, so that no report fails only in a parallel run.
const STACK_SIZE: usize = 8 << 20;

pub struct Workers(Option<rayon::ThreadPool>);

impl Workers {
    /// Where the system refuses threads, the run is slower but still right.
    pub fn new(threads: usize) -> Self {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE);
        Self((threads > 1).then(|| builder.build().ok()).flatten())
    }

    /// In the order of the items. Reports differ widely in size, so each is handed out by itself.
    pub fn map<'i, I: Sync, R: Send>(&self, items: &'i [I], work: impl Fn(&'i I) -> R + Sync) -> Vec<R> {
        match &self.0 {
            Some(pool) => pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()),
            None => items.iter().map(work).collect(),
        }
    }
}
