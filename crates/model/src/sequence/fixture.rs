//! What a test provides for code with effects. A fixture has a set-up and a value, and may leave a
//! step for after the test. Its Java text is a method of the harness's `Fixtures`, which the worker
//! runs and the test class gets a copy of.

use java::api::{Primitive, STRING, Type};

use super::{Action, Catalog, Op};

pub const PATH: &str = "java.nio.file.Path";

/// The helper that takes a step for after the test.
pub const AFTER_TEST: &str = "afterTest";

/// The helper that waits for a value to become what is expected.
pub const AWAIT_EQUALS: &str = "awaitEquals";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixture {
    /// An empty temporary folder.
    NewFolder,
    /// Takes a folder, a relative path and a text, and gives the file.
    WriteFile,
    WriteBytes,
    /// The relative paths of all that is in a folder.
    NamesIn,
    ReadFile,
    /// An archive with one entry.
    ZipOf,
    ReadResource,
    SetProperty,
    ClearProperty,
    SetTimeZone,
    /// Gives the stream that takes the place of `System.out`.
    CaptureOutput,
    /// Takes a class and the name of a static field, which the test may change from then on.
    RestoreLater,
    DirectExecutor,
    DirectExecutorService,
    /// Lets other threads do their work. It has no text: the assertions after it wait instead.
    AwaitThreads,
}

impl Fixture {
    pub const ALL: [Self; 15] = {
        use Fixture::*;
        [
            NewFolder,
            WriteFile,
            WriteBytes,
            NamesIn,
            ReadFile,
            ZipOf,
            ReadResource,
            SetProperty,
            ClearProperty,
            SetTimeZone,
            CaptureOutput,
            RestoreLater,
            DirectExecutor,
            DirectExecutorService,
            AwaitThreads,
        ]
    };

    /// That of its helper.
    pub fn name(self) -> &'static str {
        match self {
            Self::NewFolder => "newFolder",
            Self::WriteFile => "writeFile",
            Self::WriteBytes => "writeBytes",
            Self::NamesIn => "namesIn",
            Self::ReadFile => "readFile",
            Self::ZipOf => "zipOf",
            Self::ReadResource => "readResource",
            Self::SetProperty => "setProperty",
            Self::ClearProperty => "clearProperty",
            Self::SetTimeZone => "setTimeZone",
            Self::CaptureOutput => "captureOutput",
            Self::RestoreLater => "restoreLater",
            Self::DirectExecutor => "directExecutor",
            Self::DirectExecutorService => "directExecutorService",
            Self::AwaitThreads => "awaitThreads",
        }
    }

    /// Its inputs and its value.
    fn signature(self) -> (Vec<Type>, Type) {
        let (path, text, void) = (Type::named(PATH), Type::named(STRING), Type::void());
        let class = Type::class("java.lang.Class".into(), vec![Type::wildcard()]);
        let bytes = Type::from(Primitive::Byte).array();
        match self {
            Self::NewFolder => (vec![], path),
            Self::WriteFile => (vec![path, text, text], path),
            Self::WriteBytes => (vec![path, text, bytes], path),
            Self::NamesIn => (vec![path], text.array()),
            Self::ReadFile => (vec![path, text], text),
            Self::ZipOf => (vec![text, bytes], bytes),
            Self::ReadResource => (vec![text], bytes),
            Self::SetProperty => (vec![text, text], void),
            Self::ClearProperty | Self::SetTimeZone => (vec![text], void),
            Self::CaptureOutput => (vec![], Type::named("java.io.ByteArrayOutputStream")),
            Self::RestoreLater => (vec![class, text], void),
            Self::DirectExecutor => (vec![], Type::named("java.util.concurrent.Executor")),
            Self::DirectExecutorService => {
                (vec![], Type::named("java.util.concurrent.ExecutorService"))
            }
            Self::AwaitThreads => (vec![], void),
        }
    }

    /// Whether it bears on all later statements, though they do not use its value.
    pub fn is_global(self) -> bool {
        use Fixture::*;
        matches!(
            self,
            SetProperty | ClearProperty | SetTimeZone | CaptureOutput | RestoreLater
        )
    }

    pub fn writes_file(self) -> bool {
        matches!(self, Self::WriteFile | Self::WriteBytes)
    }

    pub fn throws_checked(self) -> bool {
        use Fixture::*;
        !matches!(
            self,
            SetProperty
                | ClearProperty
                | SetTimeZone
                | CaptureOutput
                | DirectExecutor
                | DirectExecutorService
        )
    }
}

impl Catalog<'_> {
    /// Most helpers need Java 8.
    pub fn has_fixtures(&self) -> bool {
        *self
            .has_fixtures
            .get_or_init(|| self.can_name(Type::named("java.util.Optional")) && self.has_folders())
    }

    /// Those that make files need only Java 7, and a Jupiter that has temporary folders.
    pub fn has_folders(&self) -> bool {
        *self.has_folders.get_or_init(|| {
            let has = |class: &str| self.api.class(class.into()).is_some();
            self.can_name(Type::named(PATH))
                && (!has("org.junit.jupiter.api.Test") || has("org.junit.jupiter.api.io.TempDir"))
        })
    }

    pub fn fixture(&self, fixture: Fixture) -> Op {
        let (inputs, output) = fixture.signature();
        self.intern(Action::Fixture(fixture), inputs, output)
    }
}
