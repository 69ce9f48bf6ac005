//! Large allocations, which may fail, on huge pages where the system offers them.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

/// In bytes.
pub const MIB: usize = 1 << 20;
/// The mate search, and an arena of the C library's allocator.
const SPARE_ADDRESSES: usize = 128 * MIB;
const HUGE_PAGE: usize = 2 * MIB;

/// The machine does not have the memory that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no room for {mebibytes} MiB in the memory that is free")]
#[non_exhaustive]
pub struct OutOfMemory {
    /// How much was asked for.
    pub mebibytes: usize,
}

/// Checks that `wanted` bytes can be had once `released` bytes are given back. The system grants
/// more than it has, and kills the process only when the pages are touched, so asking is no test.
pub fn ensure_room(wanted: usize, released: usize) -> Result<(), OutOfMemory> {
    if wanted <= released || wanted - released <= available() {
        Ok(())
    } else {
        Err(OutOfMemory { mebibytes: wanted.div_ceil(MIB) })
    }
}

/// Checks that the address space has this much left, and some to spare for the small allocations
/// that cannot fail but by ending the process. A limit such as `ulimit -v` shows only here.
pub fn ensure_address_space(wanted: usize) -> Result<(), OutOfMemory> {
    let refusal = |_| OutOfMemory { mebibytes: wanted.div_ceil(MIB) };
    MmapMut::map_anon(wanted.saturating_add(SPARE_ADDRESSES)).map(drop).map_err(refusal)
}

/// An empty vector with room for this many items.
pub fn reserve<T>(length: usize) -> Result<Vec<T>, OutOfMemory> {
    let bytes = length.saturating_mul(size_of::<T>());
    ensure_room(bytes, 0)?;
    ensure_address_space(bytes)?;
    Ok(Vec::with_capacity(length))
}

fn available() -> usize {
    let Ok(mut system) = sysinfo::System::new() else { return usize::MAX };
    system.refresh_memory();
    // The process's own group may be nested in others, each with a limit.
    let own = sysinfo::get_current_pid().ok().and_then(|id| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[id]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(id)?.cgroup_limits()
    });
    let groups = [own, system.cgroup_limits()].into_iter().flatten();
    let in_container = groups.map(|limits| limits.total_memory.saturating_sub(limits.rss)).min();
    let bytes = system.available_memory().min(in_container.unwrap_or(u64::MAX));
    // The page tables and the rest of the engine need some too.
    let spare = (bytes / 32).min(bytes / 256 + 64 * MIB as u64);
    usize::try_from(bytes - spare).unwrap_or(usize::MAX)
}

/// A slice in pages of its own. Its items are never dropped.
pub struct Pages<T> {
    items: NonNull<[T]>,
    _mapping: MmapMut,
}

// SAFETY: `Pages` owns its items as a `Box<[T]>` would.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: a shared `Pages` gives out only shared references.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    /// The pages take no memory until they are touched.
    pub fn zeroed(length: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= 4096) };
        let bytes = length.saturating_mul(size_of::<T>());
        let refusal = || OutOfMemory { mebibytes: bytes.div_ceil(MIB) };
        let rounded = bytes.max(1).checked_next_multiple_of(HUGE_PAGE).ok_or_else(refusal)?;
        let mut mapping = MmapMut::map_anon(rounded).map_err(|_| refusal())?;
        #[cfg(target_os = "linux")]
        if let Err(cause) = mapping.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages: {cause}");
        }
        let start = NonNull::new(mapping.as_mut_ptr()).ok_or_else(refusal)?;
        Ok(Self { items: NonNull::slice_from_raw_parts(start.cast(), length), _mapping: mapping })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is page-aligned, long enough and alive as long as `self`. It began
        // as zeros, which are a valid `T`, and is reached only through `items`.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` rules out any other reference.
        unsafe { self.items.as_mut() }
    }
}

/// Starts to fetch a value into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes nothing that a program can see, and all of x86-64 has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes nothing that a program can see, and all of ARM64 has this one.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
