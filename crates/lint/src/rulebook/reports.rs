//! What a path and the configuration say about whether a file is a report. The walk of a work tree and the
//! history of a repository both go by this.

use base::finding::{Notice, Topic};
use base::source;
use document::Format;

use super::names::is_spelt_as_usual;
use super::{Config, HostFile, Role};

/// What Word and WPS keep beside a file that is open, and macOS beside any on a foreign disk.
fn is_lock_file(path: &str) -> bool {
    ["~$", ".~", "._"].iter().any(|start| source::name_of(path).starts_with(start))
}

impl Config {
    /// Where reports are looked for, if it exists and `reports` names no other place.
    pub const REPORTS_FOLDER: &str = "reports";

    /// Whether the file is Markdown, of a kind that `reports` asks for, or in another format among the reports.
    pub fn could_be_report(&self, path: &str) -> bool {
        match source::is_markdown(path) || Format::of(path).is_none() {
            true => source::is_markdown(path) || self.reports.asks_for(path),
            false => {
                self.is_in_other_format(path) && (self.is_among_reports(path) || self.reports.asks_for(path))
            }
        }
    }

    /// Whether it is an HTML or Word file that would be a report in a folder of reports.
    pub fn is_in_other_format(&self, path: &str) -> bool {
        Format::of(path).is_some()
            && !source::is_markdown(path)
            && !is_lock_file(path)
            && !self.may_be_page(path)
    }

    /// Whether the file lies among the reports in a format that reports come in and evalcheck does not read.
    pub fn is_in_unread_format(&self, path: &str) -> bool {
        Format::is_unread(path) && self.stands_for_a_report(path)
    }

    /// The same for Quarto and R Markdown, which are read only if `reports` asks for them.
    pub fn is_in_unasked_format(&self, path: &str) -> bool {
        let is_one = |found: &str| ["qmd", "rmd"].iter().any(|it| found.eq_ignore_ascii_case(it));
        source::extension_of(path).is_some_and(is_one) && self.stands_for_a_report(path)
    }

    fn stands_for_a_report(&self, path: &str) -> bool {
        !is_lock_file(path) && self.is_among_reports(path) && !self.sources.matches(path)
    }

    /// The role that its name gives a file. Among the reports, `memory.md` is about memory: only `MEMORY.md` holds
    /// lessons. A README is a report wherever `reports` matches it.
    pub fn role_of(&self, path: &str) -> Option<Role> {
        Role::of(path).filter(|&role| match role {
            Role::Readme if self.reports.matches(path) => false,
            _ => role.holds_hard_rules() || is_spelt_as_usual(path) || !self.is_among_reports(path),
        })
    }

    pub fn has_other_role(&self, path: &str) -> bool {
        self.role_of(path).is_some()
    }

    /// A warning about a file that only its name keeps from being checked. A name in its usual spelling is most
    /// likely meant, so it needs one only when the file `has_changed`. For a host's file, the gate then speaks.
    pub fn hidden_by_name(&self, path: &str, has_changed: bool) -> Option<Notice> {
        let role = self.role_of(path)?;
        let is_expected =
            is_spelt_as_usual(path) || role.holds_hard_rules() || matches!(role, Role::User | Role::Memory);
        if path.starts_with('.') || source::folder_of(path).is_empty() && is_expected {
            return None;
        }
        let is_doubtful = match is_spelt_as_usual(path) {
            true => has_changed && HostFile::of(path).is_none(),
            false => has_changed || self.is_among_reports(path),
        };
        let taken_for = match role {
            Role::Agents | Role::Claude => "a file of rules",
            Role::User => "a file of preferences",
            Role::Memory => "a file of lessons",
            Role::Instructions => "instructions for an agent",
            Role::Readme => "a README",
            Role::Housekeeping => "a change log or licence",
        };
        let notice = Notice::warning(
            Topic::Skipped,
            format!("it is not checked, because its name makes it {taken_for}"),
        );
        let help = "if it is a report, rename it; if not, `exclude` it in .evalcheck/config.toml";
        is_doubtful.then(|| notice.about(path).with_help(help))
    }

    /// Whether a `url` in its front matter would make the file a stored page, and no report.
    pub fn may_be_page(&self, path: &str) -> bool {
        self.sources.matches(path) && !self.sign_off.matches(path) && !self.expect.iter().any(|it| it == path)
    }

    /// Whether `sources` would match a report of any name, in a folder where reports are written.
    pub(super) fn sources_cover_reports(&self) -> bool {
        let folders = self.reports.bases().chain(self.reports.is_empty().then_some(Self::REPORTS_FOLDER));
        folders
            .flat_map(|folder| [source::child(folder, "a-report.md"), folder.to_owned()])
            .any(|it| self.sources.matches(&it))
    }

    /// The root is where a project's own files are, whatever `reports` matches.
    pub fn is_among_reports(&self, path: &str) -> bool {
        let folder = source::folder_of(path);
        match self.reports.is_empty() {
            true => folder.split('/').any(|name| name == Self::REPORTS_FOLDER),
            false => !folder.is_empty() && self.reports.matches(path),
        }
    }
}
