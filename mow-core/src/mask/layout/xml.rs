//! XML elements whose name, or whose `name` attribute, announces a secret.

use super::{Document, quoted};
use crate::mask::names::{Sign, is_in_name, sign_of};

/// An opening tag is no longer than this.
const TAG_BYTES: usize = 256;

pub(super) fn in_elements<'a>(lines: &[&'a str], document: &mut Document<'a>) {
    for (index, line) in lines.iter().enumerate() {
        for (at, _) in line.match_indices('<') {
            let near = &line[at + 1..line.floor_char_boundary(at + TAG_BYTES)];
            let Some((tag, _)) = near.split_once('>').filter(|(tag, _)| !tag.ends_with('/')) else { continue };
            let rest = &line[at + tag.len() + 2..];
            if let Some((sign, content)) = secret_of(tag, rest, &lines[index + 1..]) {
                document.hide_if_secret(content, sign);
            }
        }
    }
}

/// The sign and the content of the element that `tag` opens. `rest` and the `next` lines follow the tag.
fn secret_of<'a>(tag: &str, rest: &'a str, next: &[&'a str]) -> Option<(Sign, &'a str)> {
    let (element, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
    let name = element.rsplit(':').next().filter(|name| name.chars().all(is_in_name))?;
    if name == "key" {
        return secret_of_property_list(rest, next);
    }
    let named = || ["name=", "key="].iter().find_map(|key| sign_of(quoted(attributes.split_once(key)?.1)?));
    let sign = sign_of(name).or_else(named)?;
    let closes = |text: &str| text.trim_start().strip_prefix("</").is_some_and(|it| it.starts_with(element));
    if let Some(data) = rest.strip_prefix("<![CDATA[") {
        return Some((sign, data.split_once("]]>")?.0));
    }
    // With no closing tag it is a placeholder, as in `--token <token> deploy`.
    match (rest.find('<'), next) {
        (Some(end), _) if closes(&rest[end..]) => Some((sign, rest[..end].trim())),
        (None, [content, end, ..]) if rest.is_empty() && closes(end) && !content.contains('<') => {
            Some((sign, content.trim()))
        }
        _ => None,
    }
}

/// In a property list of Apple's, `<key>NAME</key>` is followed by `<string>VALUE</string>`.
fn secret_of_property_list<'a>(rest: &'a str, next: &[&'a str]) -> Option<(Sign, &'a str)> {
    let (name, after) = rest.split_at(rest.find('<')?);
    let after = after.strip_prefix("</key>")?;
    let value = if after.is_empty() { next.first()? } else { after };
    let content = value.trim_start().strip_prefix("<string>")?.split('<').next()?;
    Some((sign_of(name)?, content))
}
