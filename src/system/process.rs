//! The process's priorities, memory and limits. Each of these only helps, so failures are ignored.

/// For the calling thread, and any that it starts.
pub fn lower_thread_priority() {
    // Elsewhere, niceness belongs to the whole process.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
    #[cfg(target_os = "macos")]
    // SAFETY: it takes no pointers, and 0 is a valid relative priority.
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0)
    };
}

/// For a process that stays open for days. glibc raises its thresholds after each large block that is
/// freed, until every thread's arena keeps the room of the largest files it ever read. Setting them
/// once turns that off.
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

pub fn advise_huge_pages(_memory: &memmap2::MmapMut) {
    #[cfg(target_os = "linux")]
    let _ = _memory.advise(memmap2::Advice::HugePage);
}

/// macOS starts a process with 256, which also leaves it only 21 watches.
pub fn raise_open_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit, setrlimit};
        /// `select` can't wait on a higher descriptor, and an editor inherits the limit.
        const WANTED: u64 = 1024;
        let mut limit = getrlimit(Resource::Nofile);
        if limit.current.is_some_and(|current| current < WANTED) {
            limit.current = Some(limit.maximum.map_or(WANTED, |most| most.min(WANTED)));
            let _ = setrlimit(Resource::Nofile, limit);
        }
    }
}
