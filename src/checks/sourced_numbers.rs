use super::{Check, Key, Kind, SettingError, Settings};

pub const KIND: Kind = Kind {
    name: "sourced-numbers",
    keys: &[
        Key::value("within"),
        Key::value("require"),
        Key::value("min-sources"),
        Key::value("labels"),
        Key::value("extra-labels"),
        Key::value("max-labelled"),
        Key::value("ignore"),
    ],
    build,
};

struct Rule;
impl Check for Rule {}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    settings.strings("labels")?;
    Ok(Box::new(Rule))
}
