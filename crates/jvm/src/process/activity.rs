//! What the threads of a JVM are doing, as the kernel sees it.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    pub state: RunState,
    /// Of all threads, since the process has started.
    pub cpu: Duration,
    /// The part of that which the garbage collector has used.
    pub collector_cpu: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum RunState {
    /// No thread has anything to do.
    #[default]
    Asleep,
    /// Some thread runs, or waits only for a core or the disk.
    Runnable,
    /// By a signal.
    Stopped,
}

#[cfg(not(target_os = "linux"))]
pub fn jvm_activity(_process: u32) -> Option<Activity> {
    None
}

#[cfg(target_os = "linux")]
pub use linux::jvm_activity;

#[cfg(target_os = "linux")]
mod linux {
    use std::path::{Path, PathBuf};

    use super::*;

    /// HotSpot's serial collector runs on this thread.
    const COLLECTOR: &str = "VM Thread";
    /// The unit of the times in `/proc`, whatever the kernel's own tick is.
    const CLOCK_TICK: Duration = Duration::from_millis(10);

    #[derive(Debug, PartialEq)]
    struct Stat {
        name: String,
        state: RunState,
        cpu: Duration,
    }

    /// `None` where the system does not tell.
    pub fn jvm_activity(process: u32) -> Option<Activity> {
        let folder = PathBuf::from(format!("/proc/{process}"));
        let mut activity = Activity {
            cpu: read(&folder)?.cpu,
            ..Activity::default()
        };
        for thread in std::fs::read_dir(folder.join("task")).ok()?.flatten() {
            let Some(stat) = read(&thread.path()) else {
                continue;
            };
            activity.state = activity.state.max(stat.state);
            if stat.name == COLLECTOR {
                activity.collector_cpu = stat.cpu;
            }
        }
        Some(activity)
    }

    fn read(folder: &Path) -> Option<Stat> {
        parse(&String::from_utf8_lossy(
            &std::fs::read(folder.join("stat")).ok()?,
        ))
    }

    /// See proc_pid_stat(5). The name may hold any character.
    fn parse(line: &str) -> Option<Stat> {
        let (name, rest) = line.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<&str> = rest.split_whitespace().collect();
        let state = match *fields.first()? {
            "R" | "D" => RunState::Runnable,
            "T" => RunState::Stopped,
            _ => RunState::Asleep,
        };
        let time = |index: usize| Some(CLOCK_TICK * fields.get(index)?.parse::<u32>().ok()?);
        Some(Stat {
            name: name.to_owned(),
            state,
            cpu: time(11)? + time(12)?,
        })
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn a_thread_may_have_any_name() {
            let stat =
                parse("7 (a) R (b) T 1 7 7 0 -1 4194560 90 0 0 0 120 30 5 5 20 0 1 0").unwrap();
            let cpu = Duration::from_millis(1500);
            assert_eq!(
                stat,
                Stat {
                    name: "a) R (b".into(),
                    state: RunState::Stopped,
                    cpu
                }
            );
        }
    }
}
