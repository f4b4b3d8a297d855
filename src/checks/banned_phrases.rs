use super::{Check, Key, Kind, SettingError, Settings};

pub const KIND: Kind = Kind {
    name: "banned-phrases",
    keys: &[
        Key::value("phrases"),
        Key::value("patterns"),
        Key::value("except"),
        Key::value("replace"),
        Key::value("hints"),
        Key::value("position"),
        Key::file("phrases-from"),
    ],
    build,
};

struct Rule;
impl Check for Rule {}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    settings.file("phrases-from")?;
    Ok(Box::new(Rule))
}
