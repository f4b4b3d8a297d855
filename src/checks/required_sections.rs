use super::{Check, Key, Kind, SettingError, Settings};

pub const KIND: Kind = Kind {
    name: "required-sections",
    keys: &[Key::value("sections"), Key::value("ordered"), Key::file("template")],
    build,
};

struct Rule;
impl Check for Rule {}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    if settings.strings("sections")?.is_none() && settings.file("template")?.is_none() {
        return Err(SettingError::Incomplete("it names no section"));
    }
    Ok(Box::new(Rule))
}
