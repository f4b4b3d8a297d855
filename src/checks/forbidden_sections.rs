use super::{Check, Key, Kind, SettingError, Settings};

pub const KIND: Kind =
    Kind { name: "forbidden-sections", keys: &[Key::value("sections"), Key::value("closing")], build };

struct Rule;
impl Check for Rule {}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    settings.strings("sections")?;
    Ok(Box::new(Rule))
}
