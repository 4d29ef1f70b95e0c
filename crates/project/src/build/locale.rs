//! A build and its tests run in the user's locale, since a JVM takes its language and its charset
//! from there.

use std::process::Command;

use jvm::process;

/// Only where the user has chosen no locale does the command get one in which a JVM can open any
/// path.
pub fn default_to_utf8(command: &mut Command) {
    let setting = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let mut settings = ["LC_ALL", "LC_CTYPE", "LC_MESSAGES", "LANG"]
        .into_iter()
        .filter_map(setting);
    let is_plain = |locale: String| locale == "C" || locale == "POSIX";
    let has_no_locale = match setting("LC_ALL") {
        Some(locale) => is_plain(locale),
        None => settings.all(is_plain),
    };
    if has_no_locale {
        process::use_utf8_locale(command);
    }
}
