//! `evalcheck sources add`.

use std::path::{Path, PathBuf};

use base::finding::{Notice, Topic, Verdict};
use base::source;
use clap::Args;
use pages::convert::Converted;
use pages::pipeline::Gatherer;
use pages::{Address, Coverage, Origin, PAGE_LIMIT, Visit};

use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::output::{counted, printable, write_notices};
use crate::run::root_of;
use crate::web::isolated;

/// In bytes. One file of a pipeline holds many pages.
const PIPELINE_LIMIT: u64 = 256 << 20;

#[derive(Args)]
pub struct Arguments {
    /// With --url, a saved page: HTML, PDF or text. Without, JSON or JSONL whose objects have a `url` and its text.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The address that the file was saved from
    #[arg(long, value_name = "URL")]
    url: Option<String>,
}

pub fn run(Arguments { files, url }: Arguments) -> Result<Verdict, Failure> {
    if let Some(variable) = environment::agent_variable() {
        return Err(Failure::Other(format!(
            "only a person may add a page, and {variable} shows that an agent is running this; use `evalcheck sources fetch URL`"
        )));
    }
    let no_address = |url: &str| Failure::Other(format!("`{url}` is no http or https address"));
    let address = url.as_deref().map(|url| Address::parse(url).ok_or_else(|| no_address(url))).transpose()?;
    let folder = environment::current_folder()?;
    let (mut texts, mut visits, mut notices) = (Vec::new(), Vec::new(), Vec::new());
    for file in &files {
        let read = match address {
            Some(_) => saved_page(file).map(|page| texts.push(page)),
            None => pipeline_pages(file).map(|pages| visits.extend(pages)),
        };
        let notice = |cause| {
            Notice::error(Topic::Unreadable, format!("not added: {cause}")).about(&file.to_string_lossy())
        };
        notices.extend(read.err().map(notice));
    }
    // Several files of one address are the pages of one document.
    let joined = texts.into_iter().reduce(|all, next| Converted {
        text: format!("{}\n\n{}", all.text, next.text),
        is_partial: all.is_partial || next.is_partial,
        ..all
    });
    let most = if notices.is_empty() { Coverage::Whole } else { Coverage::Part };
    visits.extend(
        address.zip(joined).map(|(address, page)| (address, Visit::of(page, Origin::Added).at_most(most))),
    );
    let mut replaced = Vec::new();
    for (address, visit) in &visits {
        replaced.extend(
            pages::keep(root_of(&folder), address, visit, environment::now())?.then(|| address.public()),
        );
    }
    Terminal::open().print(|streams| {
        write_notices(streams.err, &notices, streams.err_style, true)?;
        for url in &replaced {
            writeln!(streams.out, "Replaced the text that was added earlier for {}.", printable(url))?;
        }
        writeln!(streams.out, "Added {} to {}.", counted(visits.len(), "page"), pages::PAGES_FOLDER)
    })?;
    Ok(if notices.is_empty() { Verdict::Clean } else { Verdict::Undecided })
}

fn saved_page(file: &Path) -> Result<Converted, String> {
    let bytes = source::read_bytes(file, PAGE_LIMIT).map_err(|cause| cause.to_string())?;
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let content_type = match extension.as_str() {
        "html" | "htm" | "xhtml" => "text/html",
        "pdf" => "application/pdf",
        "csv" | "tsv" => "text/csv",
        "mht" | "mhtml" | "webarchive" => {
            return Err("it is a browser's archive; save the page as HTML or PDF".into());
        }
        _ => "",
    };
    isolated::page(&bytes, content_type)
}

fn pipeline_pages(file: &Path) -> Result<Vec<(Address, Visit)>, String> {
    const FOR_A_PAGE: &str = "for a saved page, give its address with --url";
    let text = source::read_file(file, PIPELINE_LIMIT).map_err(|cause| match cause.is_about_content() {
        true => format!("{cause}; {FOR_A_PAGE}"),
        false => cause.to_string(),
    })?;
    let mut gatherer = Gatherer::default();
    gatherer.read(&text).map_err(|error| format!("it is no JSON or JSONL ({error}); {FOR_A_PAGE}"))?;
    let pages = gatherer.finish().filter(|page| !page.texts.is_empty()).map(|page| {
        let texts: Vec<String> = page.texts.iter().map(|text| Converted::of_text(text).text).collect();
        let converted = Converted { text: texts.join("\n\n"), published: page.published, is_partial: true };
        (page.address, Visit::of(converted, Origin::Added))
    });
    let pages: Vec<_> = pages.collect();
    if pages.is_empty() {
        Err("no object in it has a `url` beside its `text` or `content`".into())
    } else {
        Ok(pages)
    }
}
