//! Randoop's ways of writing a flag, and the flags that are passed over or refused.

use std::ffi::OsString;

/// Flags that have no meaning here. These stand alone, or take `=true` or `=false`.
const IDLE_SWITCHES: &[&str] = &[
    "usethreads",
    "debug-checks",
    "use-jdk-specifications",
    "ignore-flaky-tests",
    "progressdisplay",
    "noprogressdisplay",
    "check-compilable",
    "minimize-error-test",
    "print-non-compiling-file",
    "capture-output",
    "ignore-condition-exception",
    "ignore-condition-exception-quiet",
    "omit-methods-no-defaults",
    "omit-classes-no-defaults",
    "dont-omit-replaced-methods",
    "small-tests",
];
/// And these take a value.
const IDLE_OPTIONS: &[&str] = &[
    "call-timeout-millis",
    "call-timeout",
    "timeout",
    "clear",
    "clear-memory",
    "flaky-test-behavior",
    "log",
    "selection-log",
    "operation-history-log",
    "method-selection",
    "input-selection",
    "alias-ratio",
    "progressintervalmillis",
    "progressintervalsteps",
    "nondeterministic-methods-to-output",
    "jvm-max-memory",
    "side-effect-free-methods",
];
/// These would change the result.
const REFUSED: &[&str] = &[
    "no-regression-assertions",
    "require-classname-in-test",
    "visitor",
    "dont-output-tests",
];

/// The flags as clap takes them, and those that were taken out for having no meaning.
pub fn normalised(
    typed: impl IntoIterator<Item = OsString>,
) -> Result<(Vec<OsString>, Vec<String>), String> {
    let (mut flags, mut idle) = (Vec::new(), Vec::new());
    let mut typed = typed.into_iter();
    while let Some(word) = typed.next() {
        let Some(flag) = word.to_str().and_then(|word| word.strip_prefix("--")) else {
            flags.push(word);
            continue;
        };
        let (name, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
        let name = name.replace('_', "-");
        if REFUSED.contains(&&*name) && !value.eq_ignore_ascii_case("=false") {
            return Err(format!(
                "--{name} is not supported, and leaving it out would change the result"
            ));
        }
        if IDLE_OPTIONS.contains(&&*name) && value.is_empty() {
            typed.next();
        }
        let idle_lists = [IDLE_SWITCHES, IDLE_OPTIONS, REFUSED];
        if idle_lists.iter().any(|list| list.contains(&&*name)) {
            idle.push(format!("--{name}"));
        } else {
            flags.push(format!("--{name}{value}").into());
        }
    }
    idle.sort();
    idle.dedup();
    Ok((flags, idle))
}

#[cfg(test)]
mod tests {
    use clap::Args as _;

    use super::*;

    #[test]
    fn the_manual_maps_every_flag() {
        let manual = include_str!("../../../docs/randoop.md");
        let command = super::super::Args::augment_args(clap::Command::new(""));
        let own = command.get_arguments().flat_map(|arg| {
            arg.get_long()
                .into_iter()
                .chain(arg.get_all_aliases().unwrap_or_default())
        });
        for flag in own.chain([IDLE_SWITCHES, IDLE_OPTIONS, REFUSED].concat()) {
            assert!(manual.contains(&format!("`--{flag}`")), "--{flag}");
        }
    }
}
