//! The version numbers of JUnit's parts. Until JUnit 6, the Platform's first number was 1 where
//! Jupiter's was 5.

/// The version of the Jupiter jars inside the binary.
pub const OWN_JUPITER: &str = "5.14.2";

pub fn platform_for(jupiter: &str) -> String {
    match jupiter.strip_prefix("5.") {
        Some(rest) => format!("1.{rest}"),
        None => jupiter.to_owned(),
    }
}

pub fn jupiter_for(platform: &str) -> String {
    match platform.strip_prefix("1.") {
        Some(rest) => format!("5.{rest}"),
        None => platform.to_owned(),
    }
}
