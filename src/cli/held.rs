//! A check whose findings are held back, for a command that decides afterwards whether and when to show them.

use std::io;
use std::ops::ControlFlow;

use super::environment;
use crate::output::{Format, Human, Style};
use crate::run::{self, Checked, Observer, Plan, Summary};

/// [`Format::finish`] prints the findings.
pub fn check(plan: &Plan, style: Style) -> (Human, Summary) {
    let mut held = Held(Human::new(style));
    let summary = run::execute(plan, environment::cores(), &mut held);
    (held.0, summary)
}

struct Held(Human);

impl Observer for Held {
    type Part = <Human as Format>::Part;

    fn wants_fingerprints(&self) -> bool {
        Human::NEEDS_FINGERPRINTS
    }

    fn render(&self, report: &Checked) -> Self::Part {
        self.0.render(report)
    }

    fn take(&mut self, parts: Vec<Self::Part>, _: &Summary) -> ControlFlow<()> {
        for part in parts {
            // This format prints only when it finishes, and a sink cannot fail.
            let _ = self.0.write(part, &mut io::sink());
        }
        ControlFlow::Continue(())
    }
}
