//! The JDK, confined workers, javac and JUnit.

pub mod jars;
pub mod jdk;
pub mod process;
pub mod threads;
pub mod verify;
pub mod workers;
