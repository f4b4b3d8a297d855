//! The little of CSS that decides what a reader sees: whether an element is shown, on a line of its own, or bold.

use base::limits::Counted;

use super::tokens::Tag;
use super::tree::Display;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Display,
    Visibility,
    Opacity,
    /// A box of no size, or far off the screen.
    Size,
    FontSize,
    Colour,
    /// An animation or a gradient, which shows text that has no opacity or colour of its own.
    Effect,
    Spacing,
    Weight,
    Decoration,
}

pub const PROPERTIES: usize = Property::Decoration as usize + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Off,
    On,
    /// In proportion to the parent's.
    Relative,
    Shown(Display),
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub property: Property,
    pub value: Value,
    pub is_important: bool,
}

/// One selector of a rule, with the rule's declarations.
pub struct Rule<'c> {
    /// The element's own part is the last.
    pub selector: Vec<Compound<'c>>,
    /// Whether it holds only at times: on hover, in print, beside a checked box.
    pub is_conditional: bool,
    pub declarations: Vec<Declaration>,
}

/// A tag, `.class`es and an `#id`, all of which an element must have.
pub struct Compound<'c> {
    pub parts: Vec<&'c str>,
    /// After `>`.
    pub is_child: bool,
}

impl Compound<'_> {
    pub fn matches(&self, tag: &Tag) -> bool {
        self.parts.iter().all(|part| match part.split_at_checked(1) {
            Some((".", class)) => tag.classes().any(|own| own == class),
            Some(("#", id)) => tag.attribute("id") == Some(id),
            _ => tag.name.eq_ignore_ascii_case(part),
        })
    }
}

impl Rule<'_> {
    pub fn specificity(&self) -> usize {
        let weight = |part: &&str| match part.as_bytes().first() {
            Some(b'#') => 1 << 16,
            Some(b'.') => 1 << 8,
            _ => 1,
        };
        self.selector.iter().flat_map(|compound| &compound.parts).map(weight).sum()
    }
}

/// The last of each property, and none of those that bear on nothing here.
pub fn declarations(text: &str) -> Vec<Declaration> {
    let mut found = Vec::<Declaration>::new();
    for new in text.to_ascii_lowercase().split(';').filter_map(declaration) {
        // These stand for several properties, any of which has the effect.
        let yields = matches!(
            (new.property, new.value),
            (Property::Size, Value::On) | (Property::Spacing, Value::Off)
        );
        match found.iter_mut().find(|old| old.property == new.property) {
            Some(old) if yields || (old.is_important && !new.is_important) => {}
            Some(old) => *old = new,
            None => found.push(new),
        }
    }
    found
}

fn declaration(text: &str) -> Option<Declaration> {
    let (name, written) = text.split_once(':')?;
    let value = written.split('!').next()?.trim();
    let number = value.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%').parse::<f32>().ok();
    let off_if = |is_off| if is_off { Value::Off } else { Value::On };
    let (property, value) = match name.trim() {
        "display" => (
            Property::Display,
            match value {
                "none" => Value::Off,
                "flex" | "grid" => Value::Shown(Display::Lines),
                "inline" | "contents" => Value::Shown(Display::Inline),
                _ if value.starts_with("inline") => Value::Shown(Display::Spaced),
                _ => Value::Shown(Display::Line),
            },
        ),
        "visibility" => (Property::Visibility, off_if(matches!(value, "hidden" | "collapse"))),
        "opacity" => (Property::Opacity, off_if(number.is_some_and(|it| it < 0.05))),
        "font-size" => {
            let least = if value.ends_with("px") || value.ends_with("pt") { 3.0 } else { 0.1 };
            let is_relative = value.ends_with('%') || (value.ends_with("em") && !value.ends_with("rem"));
            match number.is_some_and(|it| it < least) {
                false if is_relative || value == "inherit" => (Property::FontSize, Value::Relative),
                is_tiny => (Property::FontSize, off_if(is_tiny)),
            }
        }
        "max-height" => (Property::Size, off_if(number == Some(0.0))),
        "left" | "top" | "text-indent" if number.is_some_and(|it| it < -900.0) => {
            (Property::Size, Value::Off)
        }
        "color" => (Property::Colour, off_if(value == "transparent")),
        "animation" | "animation-name" | "background-clip" | "-webkit-background-clip" => {
            (Property::Effect, Value::On)
        }
        "margin" | "margin-left" | "margin-right" | "padding" | "padding-left" | "padding-right" => {
            (Property::Spacing, off_if(number == Some(0.0)))
        }
        "font-weight" => {
            (Property::Weight, off_if(!value.starts_with("bold") && number.is_none_or(|it| it < 600.0)))
        }
        "text-decoration" | "text-decoration-line" => {
            (Property::Decoration, off_if(!value.contains("line-through")))
        }
        _ => return None,
    };
    Some(Declaration { property, value, is_important: written.contains("important") })
}

pub fn without_comments(sheet: &str) -> String {
    let mut parts = sheet.split("/*");
    let first = parts.next().into_iter();
    first.chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect()
}

/// Adds the rules of a sheet. Those inside `@media` or another rule are conditional.
pub fn add_rules<'c>(sheet: &'c str, is_conditional: bool, rules: &mut Vec<Rule<'c>>) {
    let mut open: Vec<&str> = Vec::new();
    for piece in sheet.split_inclusive(['{', '}']) {
        if let Some(before) = piece.strip_suffix('{') {
            open.push(before.rsplit(';').next().unwrap_or_default().trim());
            Counted::Nesting.admit(open.len());
        } else if let Some(selectors) = open.pop().filter(|it| !it.starts_with('@')) {
            let declarations = declarations(piece.trim_end_matches('}'));
            let is_conditional = is_conditional || !open.is_empty();
            for written in selectors.split(',').filter(|_| !declarations.is_empty()) {
                // After a comma in `:is(…)`, a part of a selector would pass for a whole one.
                let is_conditional =
                    is_conditional || selectors.contains('(') || written.contains([':', '[', '+', '~']);
                let rule = |selector| Rule { selector, is_conditional, declarations: declarations.clone() };
                rules.extend(selector(written).map(rule));
                Counted::Tags.admit(rules.len());
            }
        }
    }
}

/// Without its conditions. `None` for what is no element.
fn selector(written: &str) -> Option<Vec<Compound<'_>>> {
    if written.len() > 300 || ["::", ":before", ":after"].iter().any(|pseudo| written.contains(pseudo)) {
        return None;
    }
    let compound = |text: &'_ str| text.find([':', '[']).unwrap_or(text.len());
    let own = written.rsplit(['+', '~']).next()?.split('>').enumerate();
    let own = own.flat_map(|(step, text)| {
        text.split_whitespace().enumerate().map(move |(at, text)| (text, step > 0 && at == 0))
    });
    let compounds = own.map(|(text, is_child)| {
        let (mut rest, mut parts) = (text[..compound(text)].trim_start_matches(['*', '&']), Vec::new());
        while !rest.is_empty() {
            let (before, last) = rest.split_at(rest.rfind(['.', '#']).unwrap_or(0));
            parts.push(last);
            rest = before;
        }
        Compound { parts, is_child }
    });
    Some(Vec::from_iter(compounds)).filter(|all| !all.is_empty())
}

impl Tag {
    /// Whether the tag by itself keeps its content from a reader.
    pub fn hides(&self) -> bool {
        self.name == "template"
            || self.attribute("hidden").is_some()
            || self.attribute("style").is_some_and(style_hides)
    }
}

/// The same of the declarations in a `style` attribute.
pub fn style_hides(style: &str) -> bool {
    use Property::{Colour, Display, FontSize, Opacity, Size, Visibility};
    declarations(style).iter().any(|it| {
        it.value == Value::Off
            && matches!(it.property, Display | Visibility | Opacity | Size | FontSize | Colour)
    })
}
