//! A topic of ntfy's that nobody can guess, and its QR code for the phone.

use mow_render::{ColorLevel, Line, Style};
use qrcode::{EcLevel, QrCode, render::unicode::Dense1x2};

use crate::failure::{Failure, Outcome};

/// It has 32 characters, and none that is easily taken for another.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
/// That makes 120 random bits.
const TOPIC_CHARS: usize = 24;
const BLACK_ON_WHITE: Style = Style::PLAIN.fg(16).bg(231);

/// The address of a new random topic, if `url` names a server and no topic.
pub(super) fn random_on(url: &str) -> Outcome<Option<String>> {
    let (server, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let server = server.trim_end_matches('/');
    if server.split_once("://").is_none_or(|(_, address)| address.contains('/')) {
        return Ok(None);
    }
    let mut bytes = [0; TOPIC_CHARS];
    getrandom::fill(&mut bytes).map_err(|error| Failure::new(format!("cannot make a random topic: {error}")))?;
    let topic: String = bytes.iter().map(|byte| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()])).collect();
    Ok(Some(format!("{server}/mow-{topic}{query}")))
}

/// The QR code of `url`. There is none for an address that is too long for one.
pub(super) fn qr_code(url: &str, level: ColorLevel) -> Vec<Line> {
    let Ok(code) = QrCode::with_error_correction_level(url, EcLevel::L) else { return Vec::new() };
    // With no colour, the blocks take the colour of the text, which in most terminals is the light one.
    let (dark, light) = match level {
        ColorLevel::None => (Dense1x2::Light, Dense1x2::Dark),
        _ => (Dense1x2::Dark, Dense1x2::Light),
    };
    let picture = code.render::<Dense1x2>().dark_color(dark).light_color(light).build();
    picture.lines().map(|line| Line::new().styled(line, BLACK_ON_WHITE)).collect()
}
