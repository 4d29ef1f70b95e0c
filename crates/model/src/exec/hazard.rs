//! What no call of a test may do, and for which the harness stops it.

use serde::{Deserialize, Serialize};

/// Why a call was stopped. The order is that of the harness's `Hazard`, which lacks the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hazard {
    Write,
    Connect,
    Spawn,
    Exit,
    Thread,
    Wait,
    Stdin,
    Flood,
    GlobalState,
    StaticState,
    ListFolder,
    Fuel,
    Memory,
    Linkage,
    /// A path that the test spells out. The search tries a temporary one, so no report lists it.
    GivenPath,
    Timeout,
    Crash,
}

/// The details of a stop that has cost real time, as the harness words them.
pub const OUT_OF_MEMORY: &str = "OutOfMemoryError";
const BLOCKED: &str = "a blocking call";

impl Hazard {
    pub fn is_exhaustion(self) -> bool {
        matches!(self, Self::Fuel | Self::Memory | Self::Timeout)
    }

    pub fn is_costly(self, detail: &str) -> bool {
        matches!(self, Self::Timeout | Self::Crash) || [OUT_OF_MEMORY, BLOCKED].contains(&detail)
    }

    /// Completes "The call ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Write => "changes files",
            Self::Connect => "uses the network",
            Self::Spawn => "starts or ends a process",
            Self::Exit => "ends the JVM",
            Self::Thread => "starts a thread",
            Self::Wait => "waits",
            Self::Stdin => "reads standard input",
            Self::Flood => "floods standard output",
            Self::GlobalState => "changes global state",
            Self::StaticState => "changes a static field",
            Self::ListFolder => "lists a folder",
            Self::Fuel | Self::Timeout => "runs too long",
            Self::Memory => "needs too much memory",
            Self::Linkage => "needs a class that cannot be loaded",
            Self::GivenPath => "uses a path outside the test's own folder",
            Self::Crash => "crashes the JVM",
        }
    }
}
