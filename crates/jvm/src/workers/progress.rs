//! The call in flight, in a file that both the worker and the supervisor map.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use memmap2::MmapRaw;

/// Six big-endian numbers, as the harness's `Progress` writes them.
const SIZE: usize = 24;

pub struct Progress(MmapRaw);

impl Progress {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        file.set_len(SIZE as u64)?;
        MmapRaw::map_raw(&file).map(Self)
    }

    pub fn memory(&self) -> (*mut u8, usize) {
        (self.0.as_mut_ptr(), SIZE)
    }

    fn slot(&self, index: usize) -> &AtomicU32 {
        // SAFETY: the mapping is page-aligned, holds six slots, and lives as long as `self`.
        unsafe { AtomicU32::from_ptr(self.0.as_mut_ptr().cast::<u32>().add(index)) }
    }

    fn read(&self, index: usize) -> u32 {
        u32::from_be(self.slot(index).load(Ordering::Relaxed))
    }

    /// The sequence of the batch, or the test of the run. None before the first has begun.
    pub fn item(&self) -> Option<usize> {
        match self.read(0) {
            u32::MAX => None,
            item => Some(item as usize),
        }
    }

    pub fn begin_request(&self) {
        self.slot(0).store(u32::MAX, Ordering::Relaxed);
    }

    pub fn statement(&self) -> usize {
        self.read(1) as usize
    }

    /// Changes with every statement.
    pub fn beat(&self) -> u32 {
        self.read(2)
    }

    pub fn has_timed_out(&self) -> bool {
        self.read(3) != 0
    }

    /// The most threads of the subject's own that were alive at once.
    pub fn background_threads(&self) -> u32 {
        self.read(4)
    }

    /// Whether the heap has stayed full after a batch, when all of the batch's objects were
    /// garbage.
    pub fn has_full_heap(&self) -> bool {
        self.read(5) != 0
    }
}
