use mow_core::{
    discussion::{MemberPhase, MemberSpec, MemberStatus, Stream, Team, Update},
    json::Json,
};

use crate::at;

fn team() -> Team {
    let me = MemberSpec::new("t/me").with_partners(["t/build", "build-2", "review", "設計"]);
    Team::new("", [me]).unwrap()
}

fn after(updates: &[Update<'_>]) -> Team {
    let mut team = team();
    updates.iter().for_each(|update| assert!(team.apply(*update, at(0))));
    team
}

fn says(text: &str) -> Update<'_> {
    Update::Chunk("t/me", Stream::Stdout, text.as_bytes())
}

fn round(number: u32) -> Update<'static> {
    Update::Phase("t/me", MemberPhase::Communication, Some(number))
}

fn field(team: &Team, name: &str) -> Option<String> {
    team.to_json().get("members").unwrap().items()[0].get(name).map(|value| value.to_text().into_owned())
}

fn read(text: &str, name: &str) -> Option<String> {
    field(&after(&[says(text)]), name)
}

fn stances(discussion: &str) -> String {
    let team = after(&[says(&format!("DISCUSSION:\n{discussion}"))]);
    team.members()[0]
        .reading()
        .references()
        .map(|(partner, stance)| format!("{partner}:{}", stance.name()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_labels_dress_changes_nothing() {
    for text in [
        "SUMMARY: ok",
        "  summary:ok\r\n",
        "**SUMMARY:** ok",
        "**Summary**: ok",
        "**SUMMARY: ok**",
        "## SUMMARY：ok",
        "\u{feff}SUMMARY:\n\n ok\n\nCLAIM: no",
    ] {
        assert_eq!(read(text, "summary").as_deref(), Some("ok"), "{text:?}");
    }
}

#[test]
fn other_capitals_and_code_are_just_text() {
    let text = "NOTE: a\nHTTP: b\n```\nRESULT: c\n合意: d\n```\nA RESULT: e\nRESULTS: f";
    let output = format!("DISCUSSION:\n{text}\nRESULT: done");
    assert_eq!([read(&output, "discussion"), read(&output, "consensus")], [Some(text.to_owned()), None]);
}

#[test]
fn confidence_is_a_fraction_or_unknown() {
    for (text, value) in [
        ("0.80", Some("0.8")),
        ("80%", Some("0.8")),
        ("**1**", Some("1.0")),
        ("0", Some("0.0")),
        ("80", None),
        ("high", None),
        ("-0.1", None),
        ("NaN", None),
        ("", None),
    ] {
        assert_eq!(read(&format!("CONFIDENCE: {text}"), "confidence").as_deref(), value, "{text}");
    }
}

#[test]
fn what_gives_a_consensus() {
    let consensus = |line: &str| read(&format!("DISCUSSION:\n{line}"), "consensus");
    for line in [
        "合意: yes",
        "合意：yes",
        "- Consensus: yes",
        "1. **CONSENSUS:** yes",
        "・合意: yes",
        "合意: no\n合意: yes\nmore",
    ] {
        assert_eq!(consensus(line).as_deref(), Some("yes"), "{line}");
    }
    for line in
        ["不合意: yes", "合意:\nyes", "合意: なし", "Consensus: None.", "合意: [要約]", "There is consensus: yes"]
    {
        assert_eq!(consensus(line), None, "{line}");
    }
}

#[test]
fn a_partner_is_named_only_by_a_whole_word() {
    assert_eq!(stances("REVIEW, buildの案, @build, 設計の話"), "review:neutral build:neutral 設計:neutral");
    assert_eq!(stances("rebuild builder pre-build build_x build-3 me"), "");
    assert_eq!(stances("build-2 and _review_"), "build-2:neutral review:neutral");
    assert_eq!(read("SUMMARY: build it\nDISCUSSION: x", "references").as_deref(), Some("[]"));
}

#[test]
fn points_belong_to_the_partner_last_named_in_prose() {
    for (discussion, wanted) in [
        ("I fully agree with build.", "build:neutral"),
        ("build:\n【同意点】\n- a\n【不同意点・懸念点】\n- b", "build:partial"),
        ("build:\n【同意点】 a\n【懸念点】\n- なし\n【修正提案】\n- c", "build:agree"),
        ("build:\nAgreements:\n\nConcerns: none\nA closing word.", "build:neutral"),
        ("review, then build:\n**Disagree:**\n* unlike review's", "review:neutral build:disagree"),
        ("build:\nAgree:\n- a\n  as review said\nNow review.\n【不同意点】\nb", "build:agree review:disagree"),
        ("build:\n【不同意点】\nreviewの案を見た。\n【同意点】\n- a", "build:neutral review:agree"),
        ("build:\nAgree:\n- a\n### review\n- b", "build:agree review:neutral"),
        ("Concerns:\n- build has no test", "build:disagree"),
    ] {
        assert_eq!(stances(discussion), wanted, "{discussion}");
    }
}

#[test]
fn the_last_round_stays_on_show_until_the_next_has_text() {
    let finished = Update::Finished("t/me", MemberStatus::Completed, "", None);
    let mut updates = vec![
        round(1),
        says("DISCUSSION:\nold, on build\n合意: x"),
        finished,
        round(2),
        says("SUMMARY: s\nDISCUSSION:\n\n"),
    ];
    let shown = |updates: &[Update<'_>]| {
        ["discussion", "consensus", "status"].map(|name| field(&after(updates), name).unwrap_or_default())
    };
    assert_eq!(shown(&updates), ["old, on build\n合意: x", "x", "running"]);
    updates.extend([says("ne"), round(2), says("w"), finished]);
    assert_eq!(shown(&updates), ["new", "", "completed"]);
}

#[test]
fn in_one_log_a_second_answer_starts_a_new_discussion() {
    assert_eq!(read("SUMMARY: 1\nDISCUSSION: a\nSUMMARY: 2\nDISCUSSION: b", "discussion").as_deref(), Some("b"));
    assert_eq!(read("SUMMARY: 1\nDISCUSSION: a\nRESULT: r\nDISCUSSION: b", "discussion").as_deref(), Some("a\nb"));
}

#[test]
fn a_repeated_discussion_never_shows_twice() {
    let told = |text| Update::Discussion("t/me", text);
    for updates in [
        &[says("DISCUSSION:\none\ntwo\n"), told("one\ntwo")][..],
        &[says("DISCUSSION:\none\ntw"), told("DISCUSSION:\r\none\r\ntwo\r\nRESULT: r"), says("o")],
        &[told("one\ntwo"), told("one\ntwo"), says("DISCUSSION: one\ntwo")],
        &[told("one"), told("two"), told("two")],
        &[round(1), told("two"), round(2), told("one\ntwo")],
    ] {
        assert_eq!(field(&after(updates), "discussion").as_deref(), Some("one\ntwo"), "{updates:?}");
    }
}

#[test]
fn consensus_and_references_survive_the_cuts() {
    let long = format!("{} review", "検".repeat(20_000));
    let numbers: String = (0..150).map(|number| format!("{number}\n")).collect();
    let team = after(&[says(&format!("DISCUSSION:\nbuild\nAgree: a\n合意: x\n{numbers}{long}"))]);
    let reading = team.members()[0].reading();
    let lines: Vec<_> = reading.discussion().unwrap().lines().collect();
    assert_eq!((lines.len(), lines[0], lines[99].len()), (100, "51", 16_383));
    assert_eq!((reading.consensus(), reading.references().count()), (Some("x"), 2));
}

#[test]
fn an_unknown_key_or_a_closed_team_changes_nothing() {
    let mut team = after(&[]);
    assert!(!team.apply(Update::Started("me"), at(0)));
    assert!(team.apply(Update::Close, at(0)) && !team.apply(says("SUMMARY: x"), at(0)));
    assert_eq!(team.to_json(), after(&[]).to_json());
}

#[test]
fn a_run_takes_partners_from_the_audit_or_the_links_or_everyone() {
    let run = r#"{"run": {"communicationLinks": {"a": ["c"], "b": ["c"]}}, "other": 1,
        "memberResults": [{"memberId": "a"}, {"memberId": "b", "status": "failed", "error": "boom"}, {"memberId": "c", "output": null}],
        "communicationAudit": [{"round": 2, "memberId": "a", "partnerIds": ["b"]}], "finalJudge": {"verdict": "ok", "confidence": 0.5}}"#;
    let team = Team::from_run(run, |line| line.into()).unwrap();
    let partners: Vec<_> = team.members().iter().map(|member| member.partners().join("")).collect();
    assert_eq!(partners, ["b", "c", "ab"]);
    assert_eq!((team.round(), team.members()[1].error()), (Some(2), Some("boom")));
    assert_eq!(team.to_json().get("judge").unwrap().get("confidence"), Some(&Json::from(0.5)));
}

#[test]
fn the_forms_of_pis_real_teams_read_the_same_when_cut_at_any_byte() {
    let reading = |text: &str, size: usize| {
        let team = after(
            &text.as_bytes().chunks(size).map(|chunk| Update::Chunk("t/me", Stream::Stdout, chunk)).collect::<Vec<_>>(),
        );
        let read = team.members()[0].reading();
        let fields = [read.claim(), read.evidence(), read.counter_evidence(), read.consensus()]
            .into_iter()
            .flatten()
            .map(str::to_owned);
        let stances = read.references().map(|(partner, stance)| format!("{partner}:{}", stance.name()));
        fields.chain(read.confidence().map(|value| value.to_string())).chain(stances).collect::<Vec<_>>().join(" | ")
    };
    for (text, wanted) in [
        ("## DISCUSSION\n**同意点**: review の案。\n懸念点:\n- 設計 の案。\n", "review:agree | 設計:disagree"),
        ("DISCUSSION:\n**同意点**: review の案。\n**不一致点**: なし。review と同じ。\n", "review:agree"),
        ("[CLAIM] Keep it\nEVIDENCE: a\nCOUNTEREXAMPLE: b\nCONFIDENCE: 0.85（測定済み）\n", "Keep it | a | b | 0.85"),
        ("CITED: CLAIM(review:0), @[設計]\nSTANCE: disagree\n", "review:disagree | 設計:disagree"),
        ("CITED: REF(review)\nSTANCE: disagree\nDISCUSSION:\n【同意点】review の案\n", "review:agree"),
        ("DISCUSSION: 全部を読んだ。合意: 索引を残す。\n", "索引を残す。"),
    ] {
        (1..=text.len()).for_each(|size| assert_eq!(reading(text, size), wanted, "{text:?} by {size}"));
    }
}

#[test]
fn a_queued_member_is_pending_and_a_broadcast_gives_the_verdict() {
    let queued = Update::Phase("t/me", MemberPhase::Queued, None);
    let team = after(&[queued, Update::Broadcast("final judge finished: verdict=trusted confidence=90% u_sys=0.12")]);
    assert_eq!(field(&team, "status").as_deref(), Some("pending"));
    assert_eq!(team.ruling().map(|ruling| (ruling.verdict(), ruling.confidence())), Some(("trusted", Some(0.9))));
}
