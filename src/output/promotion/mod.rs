//! What a person reads before they promote or demote, and after.

mod case;
mod withdrawal;

use std::io::{self, Write};

pub use case::Case;
pub use withdrawal::{Withdrawal, write_rule_candidates};

use super::diff::with_invisibles;
use super::style::{BOLD, YELLOW};
use super::text::wrapped;
use super::{Style, printable, shell_word};

/// How many reports or rules a list shows.
const MOST_LISTED: usize = 10;

/// What would stop the real command.
pub fn write_obstacles<'o>(
    out: &mut dyn Write,
    obstacles: impl Iterator<Item = &'o String>,
    style: Style,
) -> io::Result<()> {
    for obstacle in obstacles {
        writeln!(out, "{} {}", style.paint(YELLOW, "would be refused:"), printable(obstacle))?;
    }
    Ok(())
}

fn write_title(out: &mut dyn Write, title: &str, rest: &str, style: Style) -> io::Result<()> {
    writeln!(out, "{} {}", style.paint(BOLD, format!("{title}:")), printable(rest))
}

/// Whole, and with what a terminal would not draw: it is about to be signed.
fn write_text(out: &mut dyn Write, text: &str, style: Style) -> io::Result<()> {
    text.lines().try_for_each(|line| writeln!(out, "  {}", wrapped(&with_invisibles(line), style.width, 2)))
}

fn write_list(out: &mut dyn Write, lines: &[String], most: usize) -> io::Result<()> {
    lines.iter().take(most).try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    if lines.len() > most { writeln!(out, "  and {} more", lines.len() - most) } else { Ok(()) }
}

fn write_command(out: &mut dyn Write, verb: &str, words: &[&str], style: Style) -> io::Result<()> {
    let words: Vec<_> = words.iter().map(|word| shell_word(word)).collect();
    // A line end inside quotes is part of the command.
    let command = format!("evalcheck {verb} {}", words.join(" "));
    let lines: Vec<_> = command.lines().map(printable).collect();
    writeln!(
        out,
        "Nothing was changed. To {verb} it, a person runs:\n  {}",
        style.paint(BOLD, lines.join("\n"))
    )
}
