//! The address of a page: what tells it from another, and what of it may be written down.

use base::finding::digest;
use base::words::word_groups;
use document::chars::head;
use percent_encoding::percent_decode_str;
use url::Url;

word_groups!("reports/pages.txt":
    CREDENTIALS = "credential-parameters",
    DOUBTFUL = "doubtful-parameters",
    ENDINGS = "doubtful-endings",
    SECRETS = "secret-parameters",
    TRACKERS = "tracking-parameters",
);

const LONGEST_SLUG: usize = 40;
/// A shorter value is a ticker or a page number, and no secret.
const SHORTEST_SECRET: usize = 12;

#[derive(Clone)]
pub struct Address {
    /// As cited, without a user, a password or a fragment.
    url: Url,
    /// Equal for all the ways to write one page's address.
    identity: String,
}

impl Address {
    /// `None` for anything but a web address or a DOI.
    pub fn parse(written: &str) -> Option<Self> {
        let written = written.trim();
        let doi = written.get(..4).filter(|scheme| scheme.eq_ignore_ascii_case("doi:"));
        let mut url = match doi {
            Some(scheme) => Url::parse(&format!("https://doi.org/{}", written[scheme.len()..].trim())),
            None if written.contains("://") => Url::parse(written),
            None => Url::parse(&format!("https://{}", written.trim_start_matches('/'))),
        }
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()) && !host_of(url).is_empty())
        // Without a scheme, a word is no address.
        .filter(|url| written.contains("://") || host_of(url).contains('.') || url.port().is_some())?;
        url.set_username("").and(url.set_password(None)).ok()?;
        // A fragment that is a route names a page of its own.
        let route = url.fragment().filter(|fragment| fragment.starts_with(['/', '!'])).map(str::to_owned);
        url.set_fragment(route.as_deref().and_then(|route| route.split('?').next()));
        let mut query: Vec<_> = url.query_pairs().filter(|(name, value)| !is_dropped(name, value)).collect();
        query.sort();
        let path = percent_decode_str(without_session(url.path())).decode_utf8_lossy();
        let identity =
            format!("{}{}{query:?}{:?}", site_of(&url), path.trim_end_matches('/'), url.fragment());
        Some(Self { url, identity })
    }

    /// What to ask a server for.
    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// Without `www.`.
    pub fn host(&self) -> &str {
        host_of(&self.url)
    }

    /// The address without its trackers, and without anything that could be a credential.
    pub fn public(&self) -> String {
        let mut url = self.url.clone();
        url.set_path(without_session(self.url.path()));
        let pairs = self.url.query().unwrap_or_default().split('&').filter_map(|pair| {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            let plain = percent_decode_str(name).decode_utf8_lossy();
            // An address inside an address may bring credentials of its own.
            let is_secret = SECRETS.has(&plain)
                || (value.len() >= SHORTEST_SECRET
                    && (DOUBTFUL.occurs_in(&plain)
                        || ENDINGS.entries().any(|word| plain.to_lowercase().ends_with(word))))
                || CREDENTIALS.occurs_in(&percent_decode_str(value).decode_utf8_lossy())
                    && value.contains(['=', '%']);
            (!pair.is_empty() && !is_dropped(&plain, value))
                .then(|| if is_secret { format!("{name}=hidden") } else { pair.to_owned() })
        });
        let query = pairs.collect::<Vec<_>>().join("&");
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        url.into()
    }

    /// The folder of its site, below either half of the store.
    pub fn site_folder(&self) -> String {
        let name: String = site_of(&self.url)
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' })
            .collect();
        head(name.trim_matches('.'), 2 * LONGEST_SLUG).replace("..", "-")
    }

    /// The folder of its records, below that of its site: a readable part of its path, and a digest of all of it.
    pub fn page_folder(&self) -> String {
        let words = without_session(self.url.path()).split(|c: char| !c.is_ascii_alphanumeric());
        let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_ascii_lowercase();
        let slug = if slug.is_empty() { "index" } else { head(&slug, LONGEST_SLUG).trim_end_matches('-') };
        format!("{slug}-{}", digest(&[&self.identity], 6))
    }

    pub fn folder(&self) -> String {
        format!("{}/{}", self.site_folder(), self.page_folder())
    }
}

fn host_of(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    host.strip_prefix("www.").unwrap_or(host)
}

fn site_of(url: &Url) -> String {
    url.port().map_or_else(|| host_of(url).to_owned(), |port| format!("{}:{port}", host_of(url)))
}

fn without_session(path: &str) -> &str {
    path.to_ascii_lowercase().find(";jsessionid=").map_or(path, |at| &path[..at])
}

/// Whether a parameter of the query names the reader, and not the page.
fn is_dropped(name: &str, value: &str) -> bool {
    let is_ticker =
        name == "token" && value.len() <= 5 && value.bytes().all(|byte| byte.is_ascii_uppercase());
    let name = name.to_ascii_lowercase();
    TRACKERS.has(&name)
        || ["utm_", "x-amz-", "x-goog-"].iter().any(|family| name.starts_with(family))
        || (!is_ticker && CREDENTIALS.entries().any(|word| name.ends_with(word)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn folder(written: &str) -> String {
        Address::parse(written).unwrap().folder()
    }

    #[test]
    fn one_page_has_one_folder_however_its_address_is_written() {
        for same in [
            "http://www.Mill.org/年报/?b=2&a=1",
            "mill.org/%E5%B9%B4%E6%8A%A5?a=1&b=2&utm_medium=x#top",
            "https://ann:pw@mill.org:443/年报;jsessionid=77?a=1&access_token=t&b=2",
        ] {
            assert_eq!(folder(same), folder("https://mill.org/年报?a=1&b=2"), "{same}");
        }
        for other in ["mill.org/年报?a=2&b=2", "mill.org:8443/年报?a=1&b=2", "mill.org/年报?a=1&b=2#/q3"]
        {
            assert_ne!(folder(other), folder("https://mill.org/年报?a=1&b=2"), "{other}");
        }
        assert_ne!(folder("mill.org/view?ticket=101"), folder("mill.org/view?ticket=999"));
        assert_ne!(folder("mill.org/price?token=ETH"), folder("mill.org/price?token=SOL"));
        assert_eq!(folder("doi:10.1000/wool.42"), folder("https://doi.org/10.1000/wool.42"));
        assert!(Address::parse("ftp://mill.org/a").is_none());
    }

    #[test]
    fn the_public_form_keeps_what_names_the_page_and_no_secret() {
        let written = "https://ann:S3CRET@mill.org/q?code=600519&apiKey=S3CRET&key=S3CRET-S3CRET&X-Amz-Signature=S3CRET\
                       &next=%2Fa%3Ftoken%3DS3CRET#access_token=S3CRET";
        assert_eq!(
            Address::parse(written).unwrap().public(),
            "https://mill.org/q?code=600519&key=hidden&next=hidden"
        );
        assert_eq!(
            Address::parse("https://mill.org/q?serviceKey=S3CRET-S3CRET&dataset=wool-by-county")
                .unwrap()
                .public(),
            "https://mill.org/q?serviceKey=hidden&dataset=wool-by-county"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_address_leads_out_of_the_store(written in "(https?://)?[a.%2eE/\\\\:@?#&=字\\[\\] -]{0,24}") {
            if let Some(address) = Address::parse(&written) {
                let folder = address.folder();
                prop_assert_eq!(folder.split('/').filter(|part| !part.is_empty() && !part.starts_with('.')).count(), 2);
                prop_assert!(folder.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./-".contains(&byte)));
            }
        }
    }
}
