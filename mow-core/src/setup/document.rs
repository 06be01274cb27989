//! A host's settings as a document that keeps its comments and its layout.

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};

use crate::{Problem, json::Json, limits};

/// Returns the document, which must outlive its parts, and its top object.
pub(super) fn parse(text: &str, has_comments: bool) -> Result<(CstRootNode, CstObject), Problem> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    if text.len() > 4 * limits::MESSAGE_BYTES {
        return Err(Problem::new(format!("it is over the limit of {} bytes", 4 * limits::MESSAGE_BYTES)));
    }
    if has_comments { crate::json::check_size(text) } else { Json::parse(text).map(drop) }?;
    let strict = ParseOptions {
        allow_comments: true,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let root = CstRootNode::parse(text, &strict).map_err(|error| Problem::new(format!("Invalid JSON: {error}")))?;
    let settings = root.object_value().ok_or_else(|| Problem::new("not a JSON object"))?;
    Ok((root, settings))
}

pub(super) fn entry(command: &str, number_key: &str, number: u32) -> CstInputValue {
    let members = [
        ("type", "command".into()),
        ("command", command.into()),
        (number_key, CstInputValue::Number(number.to_string())),
    ];
    CstInputValue::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

pub(super) fn command_of(entry: &CstNode) -> Option<String> {
    entry.as_object()?.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
}

pub(super) fn status_line(settings: &CstObject) -> Option<CstNode> {
    settings.get("statusLine")?.value().filter(|line| line.as_null_keyword().is_none())
}

/// Removes a node, or instead the outermost holder below the top object that has nothing else in it.
pub(super) fn remove_with_holders(mut node: CstNode) {
    while let Some(holder) = node.parent().filter(|holder| holder.parent().is_some_and(|above| !above.is_root())) {
        let has_more = holder.children_exclude_trivia_and_tokens().len() > 1 && !holder.is_object_prop();
        if has_more || holder.children().iter().any(CstNode::is_comment) {
            break;
        }
        node = holder.into();
    }
    let holder = node.parent();
    node.remove();
    // A list that was on one line is so again.
    let parts = holder.map(|holder| holder.children()).unwrap_or_default();
    let is_blank = |part: &&CstNode| part.is_newline() || part.is_whitespace();
    let blanks: Vec<_> = parts.iter().rev().skip(1).take_while(is_blank).cloned().collect();
    if blanks.iter().any(CstNode::is_newline)
        && !parts.iter().rev().skip(1 + blanks.len()).any(|part| part.is_newline() || part.is_comment())
    {
        blanks.into_iter().for_each(CstNode::remove);
    }
}

/// Works like [`parse`], but takes all that jsonc-parser does, such as a trailing comma.
pub(super) fn parse_leniently(text: &str) -> Result<(CstRootNode, CstObject), Problem> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| Problem::new(error.to_string()))?;
    let object = root.object_value().ok_or_else(|| Problem::new("not a JSON object"))?;
    Ok((root, object))
}
