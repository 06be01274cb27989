//! The rules, on whole sets of samples.

use super::{mask, mask_command, mask_file};

/// One text of a set, and what masking makes of it.
struct Outcome {
    has_secret: bool,
    /// The pieces of the text that must not show.
    secrets: Vec<String>,
    wanted: String,
    masked: String,
}

fn outcomes(set: &str) -> Vec<Outcome> {
    let outcome = |sample: &str| {
        let (kind, marked) = sample.trim_end().split_once('\n').unwrap();
        let pieces: Vec<_> = marked.split(['«', '»']).collect();
        let text = pieces.concat();
        let masked = match kind {
            "command" => mask_command(&text).into_owned(),
            "prose" => mask(&text).into_owned(),
            _ => mask_file(kind.strip_prefix("file ").unwrap(), &text).join("\n"),
        };
        let secrets: Vec<_> = pieces.iter().skip(1).step_by(2).map(|it| (*it).to_owned()).collect();
        let wanted = pieces.iter().step_by(2).copied().collect::<Vec<_>>().join("***");
        Outcome { has_secret: !secrets.is_empty(), secrets, wanted, masked }
    };
    set.split("\n=== ").skip(1).map(outcome).collect()
}

#[test]
fn each_tuned_sample_comes_out_exactly() {
    let wrong: Vec<_> =
        outcomes(include_str!("samples/tuned.txt")).into_iter().filter(|it| it.masked != it.wanted).collect();
    let shown: Vec<_> = wrong.iter().map(|it| format!("{}\n  became\n{}\n", it.wanted, it.masked)).collect();
    assert!(wrong.is_empty(), "{}", shown.join("\n"));
}

/// Whether any four characters in a row of a secret show where they should not.
fn leaks(outcome: &Outcome) -> bool {
    let mut pieces =
        outcome.secrets.iter().flat_map(|secret| (4..=secret.len()).filter_map(|end| secret.get(end - 4..end)));
    pieces.any(|piece| outcome.masked.contains(piece) && !outcome.wanted.contains(piece))
}

#[test]
fn nine_in_ten_untuned_secrets_are_masked_and_at_most_one_in_twenty_harmless_texts() {
    let (secret, harmless): (Vec<_>, Vec<_>) =
        outcomes(include_str!("samples/untuned.txt")).into_iter().partition(|it| it.has_secret);
    let leaked: Vec<_> = secret.iter().filter(|it| leaks(it)).map(|it| &it.masked).collect();
    let changed: Vec<_> = harmless.iter().filter(|it| it.masked != it.wanted).map(|it| &it.masked).collect();
    println!(
        "{} of {} leak: {leaked:#?}\n{} of {} are changed: {changed:#?}",
        leaked.len(),
        secret.len(),
        changed.len(),
        harmless.len()
    );
    assert!(leaked.len() * 10 <= secret.len());
    assert!(changed.len() * 20 <= harmless.len());
}
