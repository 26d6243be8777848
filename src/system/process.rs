//! The process's priorities, memory and limits. Each of these only helps, so failures are ignored.

/// For the calling thread, and any that it starts.
pub fn lower_thread_priority() {
    // Elsewhere, niceness belongs to the whole process.
    #[cfg(target_os = "linux")]
    if let Ok(niceness) = rustix::process::nice(10) {
        /// Whatever its niceness, a thread may finish its time slice before one that wakes gets the
        /// core, unless that one's slice is shorter. The usual slice is 3 ms at most.
        const SLICE_NANOSECONDS: u64 = 10_000_000;
        let attributes = libc::sched_attr {
            size: size_of::<libc::sched_attr>() as u32,
            sched_policy: libc::SCHED_BATCH as u32,
            sched_flags: 0,
            sched_nice: niceness,
            sched_priority: 0,
            sched_runtime: SLICE_NANOSECONDS,
            sched_deadline: 0,
            sched_period: 0,
        };
        // SAFETY: the kernel only reads the attributes, which outlive the call.
        unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) };
    }
    #[cfg(target_os = "macos")]
    // SAFETY: it takes no pointers, and 0 is a valid relative priority.
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0)
    };
}

/// glibc raises its thresholds after each large block that is freed, until every thread's arena
/// keeps the room of the largest files it ever read. Setting them once turns that off.
/// Few blocks are left to it, so one arena does, and spares each new thread the making of its own.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in [
        (libc::M_MMAP_THRESHOLD, 1 << 20),
        (libc::M_TRIM_THRESHOLD, 1 << 20),
        (libc::M_ARENA_MAX, 1),
    ] {
        // SAFETY: it takes no pointers, and these values are valid.
        unsafe { libc::mallopt(setting, value) };
    }
}

/// mimalloc forbids them to the whole process, and so to an editor, when it is told to use none itself.
pub fn allow_huge_pages() {
    #[cfg(target_os = "linux")]
    // SAFETY: it takes no pointers.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 0_usize, 0_usize, 0_usize, 0_usize)
    };
}

/// For memory that is yet to be written: one fault then does for hundreds.
pub fn advise_huge_pages<T>(_memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = _memory.as_mut_ptr().cast::<u8>();
        let bytes = size_of_val(_memory);
        let skipped = start.align_offset(HUGE_PAGE);
        if let length @ 1.. = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE {
            // SAFETY: the range lies within the slice, and this advice changes no contents.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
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
