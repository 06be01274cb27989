//! Hooks as `[[hooks]]` tables in a TOML file. Comments, order and other people's hooks stay.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value, value};

use crate::Problem;

const KEY: &str = "hooks";

fn parse(text: &str) -> Result<DocumentMut, Problem> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
        // The error's own text would quote the line, which may hold a key.
        Problem::new(format!("line {} is not valid TOML: {}", before.matches('\n').count() + 1, error.message()))
    })
}

/// The document's text, with the line endings that `original` has.
fn written(document: &DocumentMut, original: &str) -> String {
    let text = document.to_string();
    if original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}

/// The hooks, whether they are tables or a list on one line.
fn hooks(document: &DocumentMut) -> Vec<&dyn TableLike> {
    match document.get(KEY) {
        Some(Item::ArrayOfTables(tables)) => tables.iter().map(|it| it as &dyn TableLike).collect(),
        Some(Item::Value(Value::Array(list))) => {
            list.iter().filter_map(Value::as_inline_table).map(|it| it as &dyn TableLike).collect()
        }
        _ => Vec::new(),
    }
}

fn text_of<'a>(hook: &'a dyn TableLike, key: &str) -> &'a str {
    hook.get(key).and_then(Item::as_str).unwrap_or_default()
}

/// Returns what each hook has under `key`.
pub(super) fn values(text: &str, key: &str) -> Vec<String> {
    let Ok(document) = parse(text) else { return Vec::new() };
    hooks(&document).into_iter().map(|hook| text_of(hook, key).to_owned()).collect()
}

/// `text` with `command` for each of `events` that has no command which `is_own`.
pub(super) fn add(
    text: &str,
    events: &[&str],
    command: &str,
    timeout: u32,
    is_own: impl Fn(&str) -> bool,
) -> Result<String, Problem> {
    let mut document = parse(text)?;
    let present = hooks(&document).into_iter().filter(|hook| is_own(text_of(*hook, "command")));
    let present: Vec<_> = present.map(|hook| text_of(hook, "event")).collect();
    let missing: Vec<_> = events.iter().filter(|event| !present.contains(event)).collect();
    if missing.is_empty() {
        return Ok(text.to_owned());
    }
    for event in missing {
        let mut hook = Table::new();
        hook.extend([("event", value(*event)), ("command", value(command)), ("timeout", value(i64::from(timeout)))]);
        match document.entry(KEY).or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(tables) => tables.push(hook),
            Item::Value(Value::Array(list)) => list.push(hook.into_inline_table()),
            _ => return Err(Problem::new("\"hooks\" is not a list")),
        }
    }
    Ok(written(&document, text))
}

/// `text` without the hooks whose command `is_own`.
pub(super) fn remove(text: &str, is_own: impl Fn(&str) -> bool) -> Result<String, Problem> {
    let mut document = parse(text)?;
    let is_others = |hook: &dyn TableLike| !is_own(text_of(hook, "command"));
    if hooks(&document).into_iter().all(is_others) {
        return Ok(text.to_owned());
    }
    match document.get_mut(KEY) {
        Some(Item::ArrayOfTables(tables)) => tables.retain(|hook| is_others(hook)),
        Some(Item::Value(Value::Array(list))) => list.retain(|it| it.as_inline_table().is_none_or(|it| is_others(it))),
        _ => {}
    }
    Ok(written(&document, text))
}

#[cfg(test)]
mod tests {
    use crate::{agents::reports::Host, setup::Hooks};

    #[test]
    fn comments_order_and_the_persons_hooks_stay_and_undo_gives_the_text_back() {
        let own =
            "# mine\nmodel = 'a' # here\n\n[[hooks]]\nevent = \"Stop\"\ncommand = \"say done\"\n\n[z]\nb=1\n# end\n";
        let on_one_line = "hooks = [{ event = \"Stop\", command = \"say done\" }]\n[z]\n";
        let hooks = Hooks::new(Host::Kimi);
        for text in [own, &own.replace('\n', "\r\n"), on_one_line, "hooks = []\n", "# only this\n", ""] {
            let hooked = hooks.add_to(text).unwrap();
            let mut rest = hooked.chars();
            assert!(text.chars().all(|kept| rest.any(|it| it == kept)), "{hooked}");
            assert_eq!(hooked.matches("\r\n").count() > 0, text.contains('\r'));
            assert_eq!(super::values(&hooked, "event").iter().filter(|it| *it == "Interrupt").count(), 1);
            assert_eq!((hooks.are_in(text), hooks.are_in(&hooked)), (false, true));
            assert_eq!(hooks.add_to(&hooked).unwrap(), hooked);
            assert_eq!(hooks.remove_from(&hooked).unwrap(), text);
        }
    }

    #[test]
    fn what_cannot_take_a_hook_is_refused_without_its_text() {
        let refusal = |text| Hooks::new(Host::Kimi).add_to(text).unwrap_err().to_string();
        assert_eq!(refusal("[hooks]\n"), "\"hooks\" is not a list");
        let broken = refusal("a = 1\napi_key = \"secret");
        assert!(broken.starts_with("line 2 is not valid TOML") && !broken.contains("secret"), "{broken}");
    }
}
