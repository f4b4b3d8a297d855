//! What a limit in plain words does not hold for: `（不含附录）`, `, except for deep dives`.

use base::words::word_groups;
use document::is_source_title;

use crate::wording::*;

word_groups!("rules/limits.txt": NEVER_COUNTED = "never-counted");
word_groups!("reports/structure.txt": BACK_MATTER = "back-matter");

#[derive(Default)]
pub struct Exceptions {
    /// The sections that do not count.
    pub sections: Vec<String>,
    /// There is one that no key can say.
    pub has_unread: bool,
}

impl Exceptions {
    /// Those in the brackets of the limit's `clause`, and in the `rest` of its sentence.
    pub fn of(clause: &[Token], rest: &[Token], is_of_report: bool) -> Self {
        let mut found = Self::default();
        for remark in clause.iter().filter(|word| word.is(ASIDE)) {
            match remark.left_out() {
                Some(list) => found.leave_out(list, is_of_report),
                None => found.has_unread |= remark.is_exception() || mentions(remark.text, ALLOW | CONDITION),
            }
        }
        for later in clauses(rest) {
            match left_out_by(&later.written()) {
                Some(list) => found.leave_out(list, is_of_report),
                None => found.has_unread |= later.has(EXCEPT | ALLOW),
            }
        }
        found
    }

    /// Takes a list such as "references and the appendix".
    fn leave_out(&mut self, list: &str, is_of_report: bool) {
        let list = list.replace(" and ", ",").replace(" or ", ",");
        let names = list
            .split([',', '，', '、', '和', '与', '及'])
            .map(|name| name.trim().trim_start_matches("the "));
        for name in names.filter(|name| !is_source_title(name) && !NEVER_COUNTED.has(name)) {
            match is_of_report && BACK_MATTER.has(name) {
                true => self.sections.push(name.to_owned()),
                false => self.has_unread = true,
            }
        }
    }
}
