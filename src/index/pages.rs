//! Bytes that are checked page by page as they are first read, so that opening costs nothing.
//!
//! The layout is the body, a CRC-32 for each page of it, and the body's length as a `u64`.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::{Mmap, UncheckedAdvice};

const PAGE_BYTES: usize = 4096;

/// The index does not hold what was written. It is only a cache, so the cure is to rebuild.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the index is damaged")]
pub struct Corruption;

pub struct Pages {
    bytes: Mmap,
    body_length: usize,
    verified: Box<[AtomicBool]>,
}

/// Appends the checksums and the length to a body.
pub fn seal(mut body: Vec<u8>) -> Vec<u8> {
    let length = body.len() as u64;
    let sums: Vec<u32> = body.chunks(PAGE_BYTES).map(crc32fast::hash).collect();
    body.extend_from_slice(bytemuck::cast_slice(&sums));
    body.extend_from_slice(&length.to_ne_bytes());
    body
}

/// The first of `items` that is not early. It reads, and so checks, only the pages that it must.
pub fn partition_point(
    mut items: Range<usize>,
    mut is_early: impl FnMut(usize) -> Result<bool, Corruption>,
) -> Result<usize, Corruption> {
    while !items.is_empty() {
        let middle = items.start.midpoint(items.end);
        match is_early(middle)? {
            true => items.start = middle + 1,
            false => items.end = middle,
        }
    }
    Ok(items.start)
}

impl Pages {
    pub fn open(bytes: Mmap) -> Result<Pages, Corruption> {
        let (rest, length) = bytes.split_last_chunk().ok_or(Corruption)?;
        let body_length = usize::try_from(u64::from_ne_bytes(*length)).map_err(|_| Corruption)?;
        let pages = body_length.div_ceil(PAGE_BYTES);
        if rest.len().checked_sub(body_length) != Some(pages * size_of::<u32>()) {
            return Err(Corruption);
        }
        let verified = (0..pages).map(|_| AtomicBool::new(false)).collect();
        Ok(Pages {
            bytes,
            body_length,
            verified,
        })
    }

    #[inline]
    pub fn read(&self, range: Range<usize>) -> Result<&[u8], Corruption> {
        let bytes = self.bytes[..self.body_length]
            .get(range.clone())
            .ok_or(Corruption)?;
        for page in range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES) {
            if !self.verified[page].load(Ordering::Relaxed) {
                self.verify(page)?;
            }
        }
        Ok(bytes)
    }

    /// Everything, checksums included and unchecked. For ranges that [`Pages::read`] has passed,
    /// and for copying.
    pub fn raw(&self) -> &[u8] {
        &self.bytes
    }

    /// Unmaps the pages that have been read. The next read of one maps it again.
    ///
    /// # Safety
    ///
    /// The bytes must be those of a file: anonymous memory would be lost.
    pub unsafe fn release(&self) {
        // SAFETY: a file's pages come back as they were. It only saves memory, so it may fail.
        let _ = unsafe { self.bytes.unchecked_advise(UncheckedAdvice::DontNeed) };
    }

    #[cold]
    fn verify(&self, page: usize) -> Result<(), Corruption> {
        let (body, sums) = self.bytes.split_at(self.body_length);
        let bytes = &body[page * PAGE_BYTES..body.len().min((page + 1) * PAGE_BYTES)];
        if sums.as_chunks().0.get(page) != Some(&crc32fast::hash(bytes).to_ne_bytes()) {
            return Err(Corruption);
        }
        self.verified[page].store(true, Ordering::Relaxed);
        Ok(())
    }
}
