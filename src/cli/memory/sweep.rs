//! `evalcheck memory sweep`: finds the rules that lessons are compared with.

use super::Desk;
use crate::cli::environment;
use crate::gate;
use crate::git;
use crate::memory::{self, Error, Notebook, Sweep};
use crate::run::{Approval, Project, Versions};

pub fn sweep(desk: &Desk, notebook: &mut Notebook) -> Result<Sweep, Error> {
    let approval = Approval { anchor: None, now: environment::now().as_second() };
    let approved =
        Project::around(&desk.folder, &Versions { approved: Some(approval), ..Versions::default() });
    let written = memory::rule_gists(&*desk.project.rule_files, &desk.project.config);
    // A rule that nobody approved may be reverted, and the lesson would then be gone for good.
    let approved = match approved {
        Ok(project) => memory::rule_gists(&*project.rule_files, &project.config),
        Err(gate::Error::NoAnchor | gate::Error::Git(git::Error::NoRepository | git::Error::NoCommits)) => {
            written.clone()
        }
        Err(error) => return Err(Error::Text(format!("cannot tell which rules are approved: {error}"))),
    };
    memory::sweep(notebook, &written, &approved, desk.project.config.lesson_days())
}
