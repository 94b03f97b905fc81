//! Large buffers on huge pages.

use std::ops::{Deref, DerefMut};

use crate::kernels::Line;

const HUGE_PAGE: usize = 2 << 20;
const HUGE_PAGE_LINES: usize = HUGE_PAGE / size_of::<Line>();

/// Lines that start as zeros. Each evaluation reads all the weights, which on small pages are far more
/// than the TLB covers.
#[derive(Default)]
pub(super) struct Buffer {
    lines: Vec<Line>,
    start: usize,
}

impl Buffer {
    pub(super) fn new(length: usize) -> Self {
        if length < HUGE_PAGE_LINES / 8 {
            return Self { lines: vec![Line::ZERO; length], start: 0 };
        }
        let whole_pages = length.next_multiple_of(HUGE_PAGE_LINES);
        let mut lines = Vec::<Line>::with_capacity(whole_pages + HUGE_PAGE_LINES);
        let start = lines.as_ptr().addr().wrapping_neg() % HUGE_PAGE / size_of::<Line>();
        #[cfg(all(target_os = "linux", not(miri)))]
        #[allow(unsafe_code)]
        {
            let pages = &mut lines.spare_capacity_mut()[start..][..whole_pages];
            // SAFETY: the pages are ours, and this advice leaves their contents alone. A refusal costs only speed.
            unsafe {
                libc::madvise(pages.as_mut_ptr().cast(), size_of_val(pages), libc::MADV_HUGEPAGE)
            };
        }
        lines.resize(start + length, Line::ZERO);
        Self { lines, start }
    }
}

impl Deref for Buffer {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        &self.lines[self.start..]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [Line] {
        &mut self.lines[self.start..]
    }
}
