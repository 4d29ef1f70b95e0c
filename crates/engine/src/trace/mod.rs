//! The calls that a real run has made, and sequences that repeat them. Nothing here does I/O.

mod beans;
mod checks;
mod draft;
mod history;
mod jdk;
mod operations;
mod read;
mod rebuild;
pub mod replay;
pub mod select;
#[cfg(test)]
mod tests;
mod value;

use std::path::PathBuf;

pub use checks::{Agreement, Checked};
pub use history::{History, Reach};
use java::api::{Api, Member, Name, local_name};
pub use operations::Operations;
pub use read::{LARGEST_TRACE, is_trace, read};
pub use rebuild::{Rebuilt, Restorer};
pub use value::{Id, Object, State, Value};

/// The version of the trace that the recorder writes.
pub const FORMAT: u64 = 1;

#[derive(Default)]
pub struct Trace {
    /// Of the first JVM.
    pub java_home: Option<PathBuf>,
    pub class_path: Vec<PathBuf>,
    /// In the order in which they began, one JVM after another.
    pub calls: Vec<Call>,
    /// What the recorder could not do, and the lines that could not be read.
    pub problems: Vec<String>,
}

pub struct Call {
    pub owner: Name,
    pub name: Name,
    pub descriptor: Name,
    pub thread: Id,
    /// How many calls into the chosen classes it is inside of.
    pub depth: u32,
    /// The JVM's number, and a count of the events in that JVM.
    pub start: Moment,
    pub end: Moment,
    /// It was the first to run some piece of code.
    pub is_new: bool,
    pub receiver: Option<Value>,
    pub arguments: Vec<Value>,
    /// A constructor's is the new object.
    pub result: Option<Value>,
    pub threw: Option<Name>,
    /// The receiver and the arguments that it changed, by their positions among its inputs.
    pub changed: Vec<(usize, Value)>,
}

pub type Moment = (u32, u64);

impl Call {
    /// The receiver first.
    pub fn inputs(&self) -> impl Iterator<Item = &Value> {
        self.receiver.iter().chain(&self.arguments)
    }

    pub fn member(&self, api: &Api) -> Option<&'static Member> {
        let members = &api.class(self.owner)?.members;
        members
            .iter()
            .find(|member| member.name == self.name && member.descriptor == self.descriptor)
    }

    pub fn contains(&self, other: &Call) -> bool {
        self.thread == other.thread && self.start < other.start && other.end < self.end
    }

    /// As in `Cart#add(String, int)`.
    pub fn label(&self, api: &Api) -> String {
        format!(
            "{}#{}",
            local_name(&self.owner),
            self.member(api)
                .map_or(self.name.to_string(), Member::to_string)
        )
    }
}
