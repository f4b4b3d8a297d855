//! What belongs to one clone, and is in no commit.

use super::command::complaint;
use super::{Error, Repository};

impl Repository {
    /// The branch that the remote's HEAD named when it was last asked.
    pub fn default_branch(&self, remote: &str) -> Option<String> {
        let prefix = format!("refs/remotes/{remote}/");
        let target = self.answer(&["symbolic-ref", "--quiet", &format!("{prefix}HEAD")]).ok()?;
        target.strip_prefix(&prefix).map(String::from)
    }

    fn answer(&self, arguments: &[&str]) -> Result<String, Error> {
        let output = self.git(arguments).output()?;
        if !output.status.success() {
            return Err(complaint(&output));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).to_owned())
    }
}
