//! The store of pages: what would leak into git, what cannot be read, and what CI would lack.

use base::finding::{Notice, Topic};
use base::source::Files;
use gate::git::{Repository, TreeFiles};
use lint::rulebook::Config;
use pages::{CITED_FOLDER, PAGES_FOLDER};

use super::{Diagnosis, DoctorContext};
use crate::commands::sources::cited::CitedPages;
use crate::commands::sources::save::unsaved_notice;

pub fn examine(context: &DoctorContext, diagnosis: &mut Diagnosis) {
    let (project, threads) = (context.project, context.surroundings.threads);
    if has_pages_in_index(context).unwrap_or(false) {
        let notice = Notice::error(
            Topic::Sources,
            "whole pages are in git, and they are other people's and may be private",
        );
        diagnosis
            .add(notice.about(PAGES_FOLDER).with_help(format!("run `git rm -r --cached {PAGES_FOLDER}`")));
    }
    if let Some(kept) = project.sources.pages.kept_files().filter(|_| !project.config.sources.is_empty()) {
        if kept.by_address.is_empty() {
            let message = "no file that `sources` matches has a `url` in its front matter";
            diagnosis.add(Notice::warning(Topic::Sources, message).about(Config::PATH));
        } else if let Some(path) = kept.without_address.iter().min() {
            let more = match kept.without_address.len() - 1 {
                0 => String::new(),
                more => format!("; the same goes for {more} more"),
            };
            let message =
                format!("it matches `sources` and is no page, as its front matter gives no `url:`{more}");
            diagnosis.add(Notice::warning(Topic::Sources, message).about(path));
        }
    }
    if project.sources.pages.is_empty() {
        return;
    }
    for page in CitedPages::gather(context.reports, threads).pages {
        for (path, cause) in &page.project.sources.pages.page(&page.address).damaged {
            let notice =
                Notice::error(Topic::Sources, format!("this record cannot be read: {cause}")).about(path);
            diagnosis.add(
                notice
                    .with_help("delete it, then run `evalcheck sources fetch` and `evalcheck sources save`"),
            );
        }
    }
    if context.is_repository()
        && let Some(notice) = unsaved_notice(context.reports, threads)
    {
        diagnosis.add(notice);
    }
    if project.files().is_ignored(&format!("{CITED_FOLDER}/site/page/passages.toml")) {
        let notice =
            Notice::error(Topic::Sources, "git ignores it, so CI has no passage to check a number against");
        diagnosis.add(
            notice.about(CITED_FOLDER).with_help(format!("stop ignoring it: {PAGES_FOLDER} ignores itself")),
        );
    }
}

fn has_pages_in_index(context: &DoctorContext) -> Option<bool> {
    let repository = Repository::at(&context.project.root).ok()?.into();
    let index = TreeFiles::new(&repository, Repository::staged_tree(&repository).ok()?);
    Some(index.names_in(PAGES_FOLDER).ok()?.iter().any(|name| name != ".gitignore"))
}
