//! The text of an HTML page. It works on tokens and builds no tree, so no nesting is too deep for it.

use document::html::{Tag, Token, TokenKind, unescaped, visit_page};

use super::{Converted, LONGEST_WALL, date_in};
use crate::CELL_BREAK;

/// Whatever these hold is no text of the page.
const UNSEEN: [&str; 14] = [
    "template",
    "svg",
    "select",
    "object",
    "canvas",
    "annotation",
    "del",
    "script",
    "style",
    "noscript",
    "iframe",
    "noembed",
    "noframes",
    "textarea",
];
const INLINE: [&str; 31] = [
    "a", "abbr", "b", "bdi", "big", "cite", "code", "data", "dfn", "em", "font", "i", "img", "ins", "kbd",
    "mark", "math", "mi", "mn", "mo", "nobr", "q", "s", "small", "span", "strong", "sub", "time", "tt", "u",
    "wbr",
];
const DATE_NAMES: [&str; 7] = [
    "article:published_time",
    "datepublished",
    "date",
    "pubdate",
    "publishdate",
    "dc.date",
    "citation_publication_date",
];
const WIDEST_CELL: usize = 20;
/// In bytes. A longer cell lays a page out, and holds no value.
const LONGEST_CELL: usize = 400;
/// In bytes. A page with scripts and less text than this, and no figure, leaves its text to them.
const SHORTEST_ARTICLE: usize = 60;

pub struct Html {
    pub converted: Converted,
    pub charset: Option<String>,
    has_scripts: bool,
    has_password_field: bool,
    title_length: usize,
}

impl Html {
    pub fn into_article(self) -> Result<Converted, String> {
        let text = &self.converted.text;
        let body = text.get(self.title_length..).unwrap_or_default();
        if self.has_password_field && text.len() <= LONGEST_WALL / 3 {
            return Err("it shows a login form in place of its text".into());
        }
        if self.has_scripts
            && body.len() < SHORTEST_ARTICLE
            && !body.contains(|c: char| c.is_ascii_digit())
            && !body.ends_with(['.', '。']) | body.ends_with("...")
        {
            return Err("its text comes from a script, which is not run".into());
        }
        Ok(self.converted)
    }
}

#[derive(Default)]
struct Reader {
    text: String,
    /// The rows that are open, the innermost last.
    rows: Vec<Vec<Cell>>,
    /// The element whose content is skipped, and how many of its kind are open.
    unseen: Option<(String, usize)>,
    is_in_data: bool,
    is_preformatted: bool,
    published: Option<String>,
    data: String,
    charset: Option<String>,
    has_scripts: bool,
    has_password_field: bool,
    title_length: usize,
}

struct Cell {
    text: String,
    width: usize,
}

pub fn read(html: &str) -> Html {
    let (html, mut reader) = (html.trim_start_matches('\u{FEFF}'), Reader::default());
    visit_page(html, |Token { kind, span }| match kind {
        TokenKind::Tag(tag) => reader.tag(&tag),
        TokenKind::Text if reader.is_in_data => reader.data += &html[span],
        TokenKind::Text if reader.unseen.is_none() => reader.words(&unescaped(html, &span).0),
        _ => {}
    });
    while !reader.rows.is_empty() {
        reader.close_table();
    }
    let in_data = || date_in(reader.data.split_once("\"datePublished\"")?.1);
    let mut converted = Converted::of_lines(&reader.text);
    converted.published = reader.published.clone().or_else(in_data);
    converted.is_partial |= reader.unseen.is_some();
    let Reader { charset, has_scripts, has_password_field, title_length, .. } = reader;
    Html { converted, charset, has_scripts, has_password_field, title_length }
}

impl Reader {
    fn write(&mut self, text: &str) {
        let cell = self.rows.last_mut().and_then(|row| row.last_mut());
        *cell.map_or(&mut self.text, |cell| &mut cell.text) += text;
    }

    fn words(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "");
        self.write(&if self.is_preformatted {
            text
        } else {
            text.replace(['\n', '\t'], " ").replace('|', "/")
        });
    }

    fn tag(&mut self, tag: &Tag) {
        let (name, opens) = (tag.name.as_str(), !tag.closes);
        let value = |key: &str| tag.attribute(key).unwrap_or_default();
        self.is_in_data = opens && name == "script" && value("type").contains("ld+json");
        // As in a browser, a block ends a drawing that was left open.
        self.unseen.take_if(|(unseen, _)| unseen == "svg" && tag.is_block());
        if let Some((unseen, depth)) = &mut self.unseen {
            if unseen == name && !tag.is_self_closing {
                *depth = if opens { *depth + 1 } else { *depth - 1 };
            }
            self.unseen.take_if(|(_, depth)| *depth == 0);
            return;
        }
        self.has_scripts |= name == "script";
        if opens && UNSEEN.contains(&name) && !tag.is_self_closing {
            self.unseen = Some((name.to_owned(), 1));
            return;
        }
        match name {
            "meta" => self.meta(
                [value("property"), value("name"), value("itemprop")],
                value("content"),
                value("charset"),
            ),
            "input" => self.has_password_field |= value("type").eq_ignore_ascii_case("password"),
            "table" if opens => self.rows.push(Vec::new()),
            "table" => self.close_table(),
            "tr" => self.close_row(),
            "td" | "th" if opens && !self.rows.is_empty() => {
                let width = value("colspan").parse().unwrap_or(1).clamp(1, WIDEST_CELL);
                self.rows
                    .last_mut()
                    .into_iter()
                    .for_each(|row| row.push(Cell { text: String::new(), width }));
            }
            "td" | "th" | "thead" | "tbody" | "tfoot" | "colgroup" | "col" => {}
            "sup" if opens => self.write("^"),
            "br" => self.write("\n"),
            // Filings wrap each figure in a tag of their own.
            _ if name == "sup" || INLINE.contains(&name) || name.contains(':') => {}
            _ if !tag.is_block() && name != "title" => self.write(" "),
            _ => {
                self.is_preformatted = if name == "pre" { opens } else { self.is_preformatted };
                if name == "title" && !opens {
                    self.title_length = self.text.trim().len();
                }
                self.write("\n\n");
            }
        }
    }

    fn meta(&mut self, names: [&str; 3], content: &str, charset: &str) {
        let lowercase = content.to_ascii_lowercase();
        let declared = Some(charset).filter(|it| !it.is_empty()).or_else(|| super::charset_in(&lowercase));
        self.charset = self.charset.take().or(declared.map(str::to_owned));
        if self.published.is_none()
            && names.iter().any(|name| DATE_NAMES.contains(&&*name.to_ascii_lowercase()))
        {
            self.published = date_in(content);
        }
    }

    fn close_table(&mut self) {
        self.close_row();
        self.rows.pop();
        self.text += "\n\n";
    }

    fn close_row(&mut self) {
        let Some(cells) = self.rows.last_mut().map(std::mem::take).filter(|cells| !cells.is_empty()) else {
            return;
        };
        if cells.len() == 1 || cells.iter().any(|cell| cell.text.trim().len() > LONGEST_CELL) {
            // A heading across a table does not end it.
            let is_heading = cells.len() == 1 && cells[0].width > 1 && cells[0].text.len() <= LONGEST_CELL;
            let flat = |cell: &Cell| format!("{} |\n", cell.text.replace('\n', " "));
            return self.text.extend(
                cells.iter().map(|it| if is_heading { flat(it) } else { format!("\n\n{}\n\n", it.text) }),
            );
        }
        let mut columns: Vec<String> = Vec::new();
        for Cell { text, width } in cells {
            let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            // Filings give a figure's signs cells of their own.
            match columns.last_mut() {
                Some(sign) if ["$", "€", "£", "¥"].contains(&sign.as_str()) => {
                    text.insert_str(0, &std::mem::take(sign))
                }
                Some(figure) if ["%", ")", ")%", "%)"].contains(&text.as_str()) => {
                    *figure += &std::mem::take(&mut text)
                }
                _ => {}
            }
            // A header speaks for each column below it, and a figure stands once.
            let is_figure = !text.contains(char::is_alphabetic) && !document::chars::is_year(&text);
            columns
                .extend(std::iter::repeat_n(if is_figure { String::new() } else { text.clone() }, width - 1));
            columns.push(text);
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text += if self.text.ends_with('\n') { "" } else { "\n" };
        self.text += &(columns.join(CELL_BREAK) + "\n");
    }
}
