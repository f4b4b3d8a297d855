//! The marks that git leaves in a file which it could not merge.

/// The line where a conflict starts. Marks in fenced code are shown, and are none.
pub fn conflict_line(markdown: &str) -> Option<usize> {
    let mut is_in_code = false;
    let start = markdown.lines().position(|line| {
        is_in_code ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        !is_in_code && line.starts_with("<<<<<<< ")
    })?;
    markdown.lines().skip(start).any(|line| line.starts_with(">>>>>>> ")).then_some(start + 1)
}
