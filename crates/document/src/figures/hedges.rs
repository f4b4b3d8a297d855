//! The words beside a figure that say how far it is from the true value: `about`, `以上`.

use std::sync::LazyLock;

use base::words::{self, Tagged, word_groups};

use super::amount::Hedge::{self, About, Over, Under};
use super::skip_gap;
use crate::chars::{drop_space, is_han};

const LIST: &str = words::list("reports/pages.txt");
word_groups!("reports/pages.txt": FILLERS = "hedge-fillers");

static LEADING: LazyLock<Tagged<Hedge>> =
    LazyLock::new(|| Tagged::of_groups(LIST, &[("about", About), ("over", Over), ("under", Under)]));
static TRAILING: LazyLock<Tagged<Hedge>> = LazyLock::new(|| {
    Tagged::of_groups(LIST, &[("about-after", About), ("over-after", Over), ("under-after", Under)])
});

/// `suffix` is the figure's own scale and unit.
pub fn around(before: &str, suffix: &str, after: &str) -> Hedge {
    let before = drop_space(before);
    let unfilled = FILLERS.ends(before).map_or(before, |length| drop_space(&before[..before.len() - length]));
    let trailing = || {
        // What is counted may stand in between: `80 家以上`.
        let past_noun = after.trim_start().strip_prefix(is_han).unwrap_or("");
        let places = [suffix, after, past_noun].into_iter().filter(|place| !place.is_empty());
        places.filter_map(|place| TRAILING.first(skip_gap(place))).min_by_key(|(_, hedge)| *hedge as u8)
    };
    LEADING.last(unfilled).or_else(trailing).map_or(Hedge::None, |(_, hedge)| hedge)
}
