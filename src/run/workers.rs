//! The threads of one run.

use std::sync::{Mutex, PoisonError};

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
        let results = Vec::from_iter(items.iter().map(|_| Mutex::new(None)));
        self.for_each(items.len(), &|index| {
            let result = work(&items[index]);
            *results[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
        });
        results.into_iter().filter_map(|result| result.into_inner().ok()?).collect()
    }

    /// Not generic, so that rayon is compiled once for all callers.
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        match &self.0 {
            Some(pool) => pool.install(|| (0..count).into_par_iter().with_max_len(1).for_each(work)),
            None => (0..count).for_each(work),
        }
    }
}
