//! The host of an address, and whether it is a placeholder.

use base::marks::{self, any_of};
use base::words::word_groups;

word_groups!("reports/sources.txt": PLACEHOLDER_HOSTS = "placeholder-hosts");

/// The host in what follows a URL's scheme.
pub fn host(after_scheme: &str) -> &str {
    let rest = after_scheme.trim_start_matches('/');
    let (name, after) = rest.split_at(name_length(rest));
    after.strip_prefix('@').map_or(name, |rest| &rest[..name_length(rest)]).trim_end_matches('.')
}

fn name_length(text: &str) -> usize {
    let end = marks::first(text.as_bytes(), |ahead| {
        let is_alphanumeric = ahead.letter(0) | ahead.byte_in(0, b'0'..=b'9') | ahead.byte_in(0, 0x80..=0xFF);
        !(is_alphanumeric | any_of!(ahead, ".", "-", "_"))
    });
    end.unwrap_or(text.len())
}

/// `bbc.co.uk` for `news.bbc.co.uk`. The list is large, and each inlined call would compile it again.
#[inline(never)]
pub fn registrable_domain(host: &str) -> Option<&str> {
    psl::domain_str(host)
}

pub fn is_placeholder_host(host: &str) -> bool {
    let is_listed = PLACEHOLDER_HOSTS
        .ends(host)
        .is_some_and(|length| length == host.len() || host[..host.len() - length].ends_with('.'));
    is_listed || !host.as_bytes().contains(&b'.')
}
