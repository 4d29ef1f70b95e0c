//! The JDK's values that a test can write as a text. To assert the `toString` of one is to assert
//! that it equals what that text parses to, which is how a person would put it.

use java::api::Type;

/// Each class, and its constructor or its static method that takes the text.
const PARSERS: &[(&str, &str)] = &[
    ("java.math.BigDecimal", "<init>"),
    ("java.math.BigInteger", "<init>"),
    ("java.net.URI", "create"),
    ("java.time.Duration", "parse"),
    ("java.time.Instant", "parse"),
    ("java.time.LocalDate", "parse"),
    ("java.time.LocalDateTime", "parse"),
    ("java.time.LocalTime", "parse"),
    ("java.time.OffsetDateTime", "parse"),
    ("java.time.Period", "parse"),
    ("java.time.ZonedDateTime", "parse"),
    ("java.util.UUID", "fromString"),
];

pub fn parser_of(ty: Type) -> Option<&'static str> {
    let known = PARSERS.iter().find(|(class, _)| ty.is(class));
    known.map(|(_, parser)| *parser)
}
