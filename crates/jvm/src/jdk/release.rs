//! The JDK's API as an older release had it, from the file that `javac --release` reads.

use std::fs::File;
use std::io::{BufReader, Read};
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::Jdk;

pub struct Release {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// The position of each class in the archive.
    classes: FxHashMap<String, usize>,
}

impl Release {
    /// `None` for the JDK's own release, and where the file is missing. javac then has the only
    /// word.
    pub fn open(jdk: &Jdk, release: u16) -> Option<Self> {
        if release >= jdk.release {
            return None;
        }
        let letter = char::from_digit(release.into(), 36)?.to_ascii_uppercase();
        let file = File::open(jdk.home.join("lib/ct.sym")).ok()?;
        let archive = ZipArchive::new(BufReader::new(file)).ok()?;
        // As in `879A/java.base/java/lang/Byte.sig`, for four releases. JDK 11 leaves the module
        // out.
        let class_at = |index: usize| {
            let (releases, path) = archive
                .name_for_index(index)?
                .strip_suffix(".sig")?
                .split_once('/')?;
            let path = path
                .split_once('/')
                .filter(|(first, _)| first.contains('.'))
                .map_or(path, |(_, rest)| rest);
            releases
                .contains(letter)
                .then(|| (path.replace('/', "."), index))
        };
        let classes: FxHashMap<_, _> = (0..archive.len()).filter_map(class_at).collect();
        (!classes.is_empty()).then(|| Self {
            archive: Mutex::new(archive),
            classes,
        })
    }

    /// A class file without code, or `None` if the release does not have the class.
    pub fn read(&self, class: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.archive
            .lock()
            .ok()?
            .by_index(*self.classes.get(class)?)
            .ok()?
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes)
    }
}
