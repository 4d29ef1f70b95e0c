//! The options for a JVM that does too little to pay for a second compiler, or for threads that
//! collect garbage.

use std::env;

/// Every JVM reads the first two, and the launcher the last.
const VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"];

/// A JVM that is given two collectors does not start, so one in `others` or in the environment stands.
pub fn quick_start(others: &[String]) -> Vec<String> {
    let lines = VARIABLES.iter().filter_map(|name| env::var(name).ok());
    let mut lines = lines.chain(others.iter().cloned());
    let mut options = vec!["-XX:TieredStopAtLevel=1".to_owned()];
    if !lines.any(|line| names_collector(&line)) {
        options.push("-XX:+UseSerialGC".to_owned());
    }
    options
}

fn names_collector(line: &str) -> bool {
    let mut options = line
        .split_whitespace()
        .map(|it| it.trim_matches(['"', '\'']));
    options.any(|it| it.starts_with("-XX:+Use") && it.ends_with("GC"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collector_of_the_users_takes_the_place_of_ours() {
        assert_eq!(
            quick_start(&["-XX:+UseZGC".into()]),
            ["-XX:TieredStopAtLevel=1"]
        );
        assert!(names_collector("-Xmx1g '-XX:+UseG1GC'"));
        assert!(!names_collector("-XX:+UseGCOverheadLimit -XX:-UseG1GC"));
    }
}
