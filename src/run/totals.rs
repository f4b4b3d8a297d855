//! A run for its summary alone.

use std::ops::ControlFlow;

use super::{Checked, Observer, Plan, Summary, execute};

pub fn totals(plan: &Plan, threads: usize) -> Summary {
    execute(plan, threads, &mut Totals)
}

struct Totals;

impl Observer for Totals {
    type Part = ();

    fn wants_fingerprints(&self) -> bool {
        false
    }

    fn render(&self, _: &Checked) {}

    fn take(&mut self, _: Vec<()>, _: &Summary) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
