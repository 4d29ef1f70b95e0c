//! What the code has asked for in a run, and has not got.

use java::api::Name;

/// The order is that of the harness's `Wishes.Kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WishKind {
    /// The wanted text, in the place of the one that it has seen.
    Text,
    /// A text that the wanted regular expression matches.
    Pattern,
    /// More parts, between which the wanted regular expression matches.
    Separator,
    /// One more line or token: the wanted one, or else any.
    More,
    Xml,
    Json,
    Archive,
    /// It has used the text that it has seen as a path.
    Path,
    /// The file with the wanted path, which starts with the number of one of the test's folders.
    File,
    /// A value for the wanted system property.
    Property,
    /// Leave to change the wanted static field.
    Field,
    /// A default time zone.
    Zone,
    /// A user who has logged in with Spring Security.
    Login,
}

impl WishKind {
    pub const ALL: [Self; 13] = {
        use WishKind::*;
        [
            Text, Pattern, Separator, More, Xml, Json, Archive, Path, File, Property, Field, Zone,
            Login,
        ]
    };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wish {
    pub statement: usize,
    pub kind: WishKind,
    pub seen: String,
    pub wanted: String,
}

impl Wish {
    /// The class and the name of the static field that it is about.
    pub fn field(&self) -> Option<(Name, &str)> {
        let (class, name) = self.wanted.rsplit_once('.')?;
        Some((class.into(), name))
    }
}
