//! Gets jars from a Maven repository on first use, and keeps them in the tool's cache.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt};

use base::error::{Context, Error, Result};
use tracing::{debug, info};
use ureq::tls::{RootCerts, TlsConfig};

use crate::build::{Coordinate, fetch};

const CENTRAL: &str = "https://repo.maven.apache.org/maven2";
/// Names a mirror to download from, in place of asking Maven.
const MIRROR_VARIABLE: &str = "CALLMEMAYBE_REPOSITORY";
const LARGEST_JAR: u64 = 64 << 20;

/// `group:artifact:version`, and perhaps `:classifier`. It stands for one jar, without what that
/// needs.
pub struct Artifact(pub String);

pub struct Repository {
    cache: PathBuf,
    maven_arguments: Vec<String>,
    is_offline: bool,
    work: PathBuf,
}

impl Artifact {
    fn parts(&self) -> Vec<&str> {
        self.0.split(':').collect()
    }

    fn file_name(&self) -> String {
        format!("{}.jar", self.parts()[1..].join("-"))
    }

    /// Its place in any Maven repository.
    fn path(&self) -> String {
        let parts = self.parts();
        format!(
            "{}/{}/{}/{}",
            parts[0].replace('.', "/"),
            parts[1],
            parts[2],
            self.file_name()
        )
    }
}

impl fmt::Display for Artifact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Repository {
    /// `build_arguments` are the user's, and are passed on to Maven unless they are meant for
    /// Gradle.
    pub fn new(build_arguments: &[String], are_gradles: bool, work: &Path) -> Self {
        let cache = base::cache::folder().and_then(|folder| std::path::absolute(folder).ok());
        // Where no cache can be written, the jars serve for this run alone.
        let cache = cache
            .map(|cache| cache.join("jars"))
            .filter(|cache| fs::create_dir_all(cache).is_ok())
            .unwrap_or_else(|| work.join("jars"));
        let is_offline = build_arguments
            .iter()
            .any(|argument| argument == "--offline" || argument == "-o");
        let maven_arguments = if !are_gradles {
            build_arguments.to_vec()
        } else if is_offline {
            vec!["--offline".into()]
        } else {
            Vec::new()
        };
        Self {
            cache,
            maven_arguments,
            is_offline,
            work: work.to_owned(),
        }
    }

    /// The jars, in the same order. Maven is asked first, so that its mirrors and credentials
    /// apply.
    pub fn get(&self, artifacts: &[Artifact]) -> Result<Vec<PathBuf>> {
        let mirror = env::var(MIRROR_VARIABLE).ok().filter(|url| !url.is_empty());
        if mirror.is_none()
            && let Some(home) = dirs::home_dir()
        {
            for artifact in self.missing(artifacts) {
                self.copy(&home.join(".m2/repository").join(artifact.path()), artifact);
            }
        }
        self.fetch_missing(artifacts, mirror.as_deref())?;
        Ok(artifacts
            .iter()
            .map(|artifact| self.place_of(artifact))
            .collect())
    }

    fn fetch_missing(&self, artifacts: &[Artifact], mirror: Option<&str>) -> Result<()> {
        let wanted = self.missing(artifacts);
        if wanted.is_empty() {
            return Ok(());
        }
        let names: Vec<&str> = wanted.iter().map(|artifact| artifact.parts()[1]).collect();
        info!(
            "Fetching {}, to be kept in {}",
            names.join(", "),
            self.cache.display()
        );
        let mut mavens_error = String::new();
        if mirror.is_none()
            && let Err(error) = self.ask_maven(&wanted)
        {
            mavens_error = format!("\n{error}");
        }
        for artifact in self.missing(artifacts) {
            if let Err(cause) = self.download(artifact, mirror.unwrap_or(CENTRAL)) {
                return Err(Error::Failure(format!(
                    "cannot get {artifact}: {cause}. Name a mirror with {MIRROR_VARIABLE}, or put \
                     the jar at {}{mavens_error}",
                    self.place_of(artifact).display()
                )));
            }
        }
        Ok(())
    }

    fn missing<'a>(&self, artifacts: &'a [Artifact]) -> Vec<&'a Artifact> {
        artifacts
            .iter()
            .filter(|artifact| crate::jar::open(&self.place_of(artifact)).is_err())
            .collect()
    }

    fn place_of(&self, artifact: &Artifact) -> PathBuf {
        self.cache.join(artifact.file_name())
    }

    fn ask_maven(&self, wanted: &[&Artifact]) -> Result<()> {
        let coordinates: Vec<_> = wanted
            .iter()
            .filter_map(|artifact| Coordinate::parse(&artifact.0))
            .collect();
        let jars = fetch(&coordinates, false, &self.maven_arguments, &self.work)?;
        for artifact in wanted {
            for jar in &jars {
                if jar.ends_with(artifact.file_name()) {
                    self.copy(jar, artifact);
                }
            }
        }
        Ok(())
    }

    /// A copy that fails leaves the jar missing, and so to the next way of getting it.
    fn copy(&self, jar: &Path, artifact: &Artifact) {
        if let Err(error) = File::open(jar).and_then(|file| self.store(file, artifact)) {
            debug!("{} is not taken: {error}", jar.display());
        }
    }

    fn download(&self, artifact: &Artifact, repository: &str) -> Result<()> {
        if self.is_offline {
            return Err(Error::Failure("the build is to stay offline".into()));
        }
        let url = format!("{}/{}", repository.trim_end_matches('/'), artifact.path());
        // The address of a mirror may hold a password.
        let source = if repository == CENTRAL {
            "Maven Central"
        } else {
            "the mirror"
        };
        let from = || source.to_owned();
        let agent = ureq::Agent::config_builder()
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .build(),
            )
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_global(Some(Duration::from_secs(300)))
            .build()
            .new_agent();
        let body = agent.get(&url).call().or_failure(from)?.into_body();
        self.store(body.into_reader(), artifact).or_failure(from)
    }

    /// The jar appears whole or not at all, since other runs share the cache.
    fn store(&self, content: impl Read, artifact: &Artifact) -> io::Result<()> {
        fs::create_dir_all(&self.cache)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.cache)?;
        io::copy(&mut content.take(LARGEST_JAR), &mut file)?;
        check_entries(file.path())
            .map_err(|fault| io::Error::other(format!("what came is no whole jar ({fault})")))?;
        file.persist(self.place_of(artifact))?;
        Ok(())
    }
}

/// Reading an entry to its end compares its checksum.
fn check_entries(jar: &Path) -> io::Result<()> {
    let mut jar = crate::jar::open(jar)?;
    for index in 0..jar.len() {
        io::copy(&mut jar.by_index(index)?.take(LARGEST_JAR), &mut io::sink())?;
    }
    Ok(())
}
