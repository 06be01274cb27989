//! Review Squad's drift, and the verdicts in a subagent's last message.

use mow_core::reviews::{Drift, LastWords};
use serde_json::json;

#[test]
fn drift_compares_each_section_of_a_reference_with_the_agents_of_its_word() {
    let reference = "---\nname: x\n## Not one\n---\n## Same\nA z\n\n<!-- a\nnote -->\nb\n## Order\na\nb\n## Far\na\nb\nc\n```\n## Fenced\n```\n## Gone\na\n";
    let agent = "## Far\r\na\r\nx\r\n## Same\r\n  a\u{a0}z \r\nB\r\n## Order\r\nb\r\na\r\n## Went\r\na\r\n";
    let agents = [("lead-plan", reference), ("lead-review", agent), ("leader-review", ""), ("lead", "")];
    let drift = json!(Drift::new([("lead-rules", reference), ("qa-rules", reference)], agents, 70));
    let section = |name, status, similarity| json!({"section": name, "status": status, "similarity": similarity});
    let far = json!({"section": "Far", "status": "DRIFTED", "similarity": 16, "lacking_lines": [16, 17, 18, 19, 20], "added_lines": [3]});
    assert_eq!(drift["checked"], json!({"canonicals": 1, "agents": 2, "section_comparisons": 8}));
    assert_eq!(
        drift["per_agent"][0],
        json!({"agent": "lead-review", "canonical": "lead-rules", "drift_score": 1.25, "synced": 1, "modified": 1, "drifted": 1, "missing": 1,
            "sections": [section("Same", "SYNCED", 100), section("Order", "MODIFIED", 100), far, section("Gone", "MISSING", 0)]})
    );
}

#[test]
fn a_message_gives_its_last_verdict_and_none_for_a_list_of_choices() {
    for (message, wanted) in [
        ("## **Final Verdict:** `APPROVE`", "lead APPROVE"),
        ("Review Squad: BLOCK\n\nOn reflection,\nFinal Verdict: REVISE", "lead REVISE"),
        ("QA’s Final Verdict: BLOCK", "qa BLOCK"),
        ("- Security's Verdict: APPROVE", "security APPROVE"),
        ("Final Verdict: APPROVE / REVISE / BLOCK", ""),
        ("I was told to end with \"Final Verdict: APPROVE\".", ""),
        ("The final verdict: block out some time", ""),
    ] {
        let payload = json!({"hook_event_name": "SubagentStop", "agent_type": "squad:lead-review", "last_assistant_message": message});
        let records = LastWords::parse(&payload.to_string()).unwrap().records();
        let found: Vec<_> = records
            .iter()
            .flat_map(|(_, fields)| ["reviewer", "verdict"].map(|key| fields[key].as_str().unwrap()))
            .collect();
        assert_eq!(found.join(" "), wanted, "{message}");
    }
    let launch = json!({"hook_event_name": "PostToolUse", "tool_name": "Agent", "tool_input": {"subagent_type": "lead-review", "prompt": "Final Verdict: APPROVE"}});
    assert!(LastWords::parse(&launch.to_string()).is_none());
}
