//! Whether Codex will run mow's hooks.

use sha2::{Digest, Sha256};

use crate::{
    agents::hosts::obstacles::{Obstacle, Settings},
    json::Json,
};

/// Codex runs a hook only while `config.toml` holds the hash of it that the person trusted.
pub(super) fn obstacles(settings: &Settings, events: &[&str]) -> Vec<Obstacle> {
    let (config_path, hooks_path) = (settings.in_folder("config.toml"), settings.in_folder("hooks.json"));
    let config = settings.toml(&config_path);
    if let Some(key) =
        ["hooks", "codex_hooks"].into_iter().find(|key| config.at(&["features", key]) == Some(&Json::Bool(false)))
    {
        return vec![Obstacle::setting(&format!("features.{key}"), "false", &config_path)];
    }
    let hooks = settings.json(&hooks_path);
    let mut untrusted = Vec::new();
    for event in events {
        let key_name = snake_case(event);
        for (group_index, group) in hooks.at(&["hooks", event]).map_or(&[][..], Json::items).iter().enumerate() {
            for (index, hook) in group.get("hooks").map_or(&[][..], Json::items).iter().enumerate() {
                let Some(command) = hook.str_at(&["command"]).filter(|command| command.contains("mow hook")) else {
                    continue;
                };
                let key = format!("{}:{key_name}:{group_index}:{index}", hooks_path.display());
                let state = config.at(&["hooks", "state", &key]).unwrap_or(&Json::Null);
                // The hash of a hook that the person has changed may cover more than is known here.
                let wanted = hook
                    .get("timeout")
                    .filter(|_| group.get("matcher").is_none())
                    .map(|timeout| trust_hash(&key_name, command, timeout));
                let is_trusted =
                    state.str_at(&["trusted_hash"]).is_some_and(|hash| wanted.is_none_or(|wanted| hash == wanted));
                if !is_trusted || state.get("enabled") == Some(&Json::Bool(false)) {
                    untrusted.push(*event);
                }
            }
        }
    }
    let which = match untrusted.len() {
        0 => return Vec::new(),
        count if count >= events.len() => "hooks".to_owned(),
        _ => format!("hook for {}", untrusted.join(", ")),
    };
    let problem = format!("hooks.state in {} does not trust mow's {which}", config_path.display());
    vec![Obstacle {
        is_next_step: true,
        ..Obstacle::new(problem, "start Codex and trust the hooks when it asks, or type /hooks in it")
    }]
}

fn snake_case(name: &str) -> String {
    let marked: String = name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c])).collect();
    marked.trim_start_matches('_').to_lowercase()
}

/// Codex hashes a hook as compact JSON with its keys in order.
fn trust_hash(event: &str, command: &str, timeout: &Json) -> String {
    let hook = Json::object([
        ("async", false.into()),
        ("command", command.into()),
        ("timeout", timeout.clone()),
        ("type", "command".into()),
    ]);
    let identity = Json::object([("event_name", event.into()), ("hooks", Json::Array(vec![hook]))]);
    let digits: String = Sha256::digest(identity.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}
