//! The options of `check`.

use crate::support::{Project, ban};

#[test]
fn check_is_the_default_command() {
    let project = Project::with_rules(&ban("synergy"));
    project.write("reports/a.md", "Plain words.\n");
    assert_eq!(project.run(&["reports"]), project.run(&["check", "reports"]));
    project.run(&[]).expect_status(0).expect_stdout("No findings in 1 report.");
}
