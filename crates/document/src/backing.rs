//! What stands behind a citation: an address, a file, a name, or no source at all.

use std::rc::Rc;

use crate::block::{InlineKind, Layout, any_holds};
use crate::chars::OPAQUE;
use crate::false_sources::{self, Flaw};
use crate::hosts::{host, is_placeholder_host};
use crate::{Extent, names};

/// What stands behind a citation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Backing {
    Url(Rc<str>),
    /// An address at a host such as `example.com` or `localhost`, where a reader finds no source.
    PlaceholderUrl(Rc<str>),
    /// A link to a file, as written. Whether it exists is not the document's to know.
    File(Rc<str>),
    Name(Rc<str>),
    Flawed(Flaw),
}

impl Backing {
    /// What the words `name`, a slice of the layout's prose, stand for.
    pub(super) fn named(layout: &Layout, name: &str) -> Self {
        false_sources::flaw(name)
            .map_or_else(|| Self::Name(layout.prose.as_written(name).into()), Self::Flawed)
    }

    /// As [`Self::named`], for words that are offered as a source in so many words.
    pub(super) fn offered(layout: &Layout, name: &str) -> Self {
        false_sources::flaw_of_offered(name)
            .map_or_else(|| Self::Name(layout.prose.as_written(name).into()), Self::Flawed)
    }

    /// What a work with no address stands for, by its authors and title.
    pub(super) fn of_work(name: &str) -> Self {
        let flaw = if names::is_somebody(name) {
            false_sources::flaw_of_offered(name)
        } else {
            Some(nameless(name))
        };
        flaw.map_or_else(|| Self::Name(name.into()), Self::Flawed)
    }

    /// A name that is an address and no more, as in `Source: reuters.com`.
    pub fn as_named_site(&self) -> Option<&str> {
        let Self::Name(name) = self else { return None };
        (name.bytes().all(|byte| byte.is_ascii_graphic()) && names::is_domain(host(name))).then_some(name)
    }

    pub(super) fn is_flawed(&self) -> bool {
        matches!(self, Self::Flawed(_) | Self::PlaceholderUrl(_))
    }
}

/// What the destination of a link is.
pub fn destination(to: &str) -> Backing {
    match by_form(to.trim()) {
        Backing::Url(url) if false_sources::is_tool_page(&url) => Backing::Flawed(Flaw::Tool),
        backing => backing,
    }
}

fn by_form(to: &str) -> Backing {
    if let Some(rest) = to.strip_prefix("https:") {
        return if is_placeholder_host(host(rest)) {
            Backing::PlaceholderUrl(to.into())
        } else {
            Backing::Url(to.into())
        };
    }
    let (scheme, rest) = match to.split_once(':') {
        Some((scheme, rest)) if scheme.bytes().all(|byte| byte.is_ascii_alphabetic()) => (scheme, rest),
        _ => ("", to),
    };
    let host = host(rest);
    let is_web =
        scheme.starts_with("http") || rest.starts_with("//") && scheme.is_empty() || names::is_domain(host);
    match scheme.to_ascii_lowercase().as_str() {
        _ if to.is_empty() => Backing::Flawed(Flaw::EmptyLink),
        "sandbox" | "attachment" => Backing::Flawed(Flaw::ToolToken),
        "mailto" | "tel" | "javascript" | "data" | "about" | "file" => Backing::Flawed(Flaw::Placeholder),
        _ if is_web && is_placeholder_host(host) => Backing::PlaceholderUrl(to.into()),
        "" if !is_web && (to.starts_with('#') || names::is_placeholder(to)) => {
            Backing::Flawed(Flaw::Placeholder)
        }
        "" if !is_web => Backing::File(to.into()),
        _ => Backing::Url(to.into()),
    }
}

pub fn nameless(text: &str) -> Flaw {
    if names::is_placeholder(text) {
        Flaw::Placeholder
    } else {
        false_sources::flaw(text).unwrap_or(Flaw::Nobody)
    }
}

/// What an entry of the reference list leads to. `body` is its `text` without the number.
pub fn entry_backing(layout: &Layout, text: &Extent, body: &Extent) -> Backing {
    if any_holds(&layout.hidden, body.start) {
        return Backing::Flawed(Flaw::Hidden);
    }
    let mut flawed = None;
    for inline in layout.inlines_in(text) {
        match &inline.kind {
            InlineKind::Link(to) | InlineKind::DefinedLink(to) if !to.starts_with('#') => {
                match destination(to) {
                    backing if backing.is_flawed() => flawed = Some(backing),
                    backing => return backing,
                }
            }
            InlineKind::ToolToken => flawed = Some(Backing::Flawed(Flaw::ToolToken)),
            _ => {}
        }
    }
    let name = layout.text(body).trim_matches([' ', '\n', OPAQUE]);
    flawed.unwrap_or_else(|| match names::is_somebody(name) || names::is_back_reference(name) {
        true => Backing::offered(layout, name),
        false => Backing::Flawed(nameless(name)),
    })
}
