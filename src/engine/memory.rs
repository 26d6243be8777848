//! Keeps a process that stays open for days from holding on to memory that it has freed.

/// glibc raises its thresholds after each large block that is freed, until every thread's arena
/// keeps the room of the largest files it ever read. Setting them once turns that off.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in [
        (libc::M_MMAP_THRESHOLD, 256 << 10),
        (libc::M_TRIM_THRESHOLD, 1 << 20),
    ] {
        // SAFETY: it takes no pointers, and any value of these two settings is valid.
        unsafe { libc::mallopt(setting, bytes) };
    }
}
