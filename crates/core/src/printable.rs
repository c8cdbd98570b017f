//! Makes text from a user or a program safe to show.

use std::fmt::Write;

/// The text as it was typed, in any script. Control characters, those that are invisible or change
/// the direction of writing, and bytes that are not UTF-8 are escaped.
///
/// ```
/// assert_eq!(firemaze_core::printable("불\u{202e}\x1b".as_bytes()), r"불\u{202e}\u{1b}");
/// ```
pub fn printable(text: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            let is_hidden = character.is_control()
                || matches!(character, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
                || matches!(character, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}');
            if is_hidden {
                shown.extend(character.escape_default());
            } else {
                shown.push(character);
            }
        }
        let _ = write!(shown, "{}", chunk.invalid().escape_ascii());
    }
    shown
}

/// Also escapes what is printable but not ASCII.
pub(crate) fn in_ascii(shown: &str) -> String {
    let escape = |c: char| if c.is_ascii() { c.to_string() } else { c.escape_default().collect() };
    if shown.is_ascii() { shown.to_owned() } else { shown.chars().map(escape).collect() }
}
