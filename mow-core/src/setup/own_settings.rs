//! mow's own settings, in which a person may leave comments and trailing commas.

use jsonc_parser::cst::CstInputValue;

use super::document;
use crate::{Problem, agents::hosts::obstacles::settings_value, json::Json};

/// Returns the object that a settings file holds. A blank file holds an empty one.
///
/// # Errors
///
/// When the text is not an object, even with comments and trailing commas allowed.
pub fn read_settings(text: &str) -> Result<Json, Problem> {
    let settings = match Json::parse(text) {
        Ok(settings) => settings,
        Err(_) if text.trim().is_empty() => Json::object([]),
        Err(problem) => Some(settings_value(text)).filter(|settings| *settings != Json::Null).ok_or(problem)?,
    };
    if matches!(settings, Json::Object(_)) { Ok(settings) } else { Err(Problem::new("not a JSON object")) }
}

/// Returns the text of a settings file that holds `settings`. If `text` has comments, only the keys that differ are written anew.
///
/// # Errors
///
/// When `text` cannot be read.
pub fn write_settings(text: &str, settings: &Json) -> Result<String, Problem> {
    let (Json::Object(before), Json::Object(after)) = (read_settings(text)?, settings) else {
        return Err(Problem::new("not a JSON object"));
    };
    if text.trim().is_empty() || Json::parse(text).is_ok() {
        return Ok(format!("{settings:#}\n"));
    }
    let (root, object) = document::parse_leniently(text)?;
    for key in before.keys().filter(|key| !after.contains_key(*key)) {
        object.get(key).into_iter().for_each(|property| property.remove());
    }
    for (key, value) in after.iter().filter(|(key, value)| before.get(*key) != Some(value)) {
        match object.get(key) {
            Some(property) => property.set_value(input_of(value)),
            None => drop(object.append(key, input_of(value))),
        }
    }
    Ok(root.to_string())
}

fn input_of(value: &Json) -> CstInputValue {
    match value {
        Json::Null => CstInputValue::Null,
        Json::Bool(flag) => CstInputValue::Bool(*flag),
        Json::Number(number) => CstInputValue::Number(number.to_string()),
        Json::String(text) => CstInputValue::String(text.clone()),
        Json::Array(items) => CstInputValue::Array(items.iter().map(input_of).collect()),
        Json::Object(members) => {
            CstInputValue::Object(members.iter().map(|(key, value)| (key.clone(), input_of(value))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_trailing_commas_are_read_and_outlast_a_change() {
        let text = "{\n  // mine\n  \"sound\": true, /* loud */\n  \"list\": [1, 2,],\n}\n";
        let mut settings = read_settings(text).unwrap();
        assert_eq!(settings.to_string(), r#"{"sound":true,"list":[1,2]}"#);
        settings.set("alerts", Some(true));
        let written = write_settings(text, &settings).unwrap();
        assert!(written.contains("// mine") && written.contains("/* loud */"), "{written}");
        assert_eq!(read_settings(&written).unwrap(), settings);
        assert!(read_settings("{broken").is_err() && read_settings("[]").is_err());
    }
}
