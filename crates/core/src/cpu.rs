//! The choice of vector instructions, and prefetching.

use alloc::vec::Vec;
use core::fmt;

use fearless_simd::{Level, Simd};

/// Up to this size a filter stays in the second-level cache, and prefetching only costs time.
pub const CACHED_BYTES: usize = 512 << 10;

/// Up to this size a filter stays in the last cache.
pub(crate) const LAST_CACHE_BYTES: usize = 16 << 20;

/// The instructions that a filter runs on: AVX-512, AVX2, NEON or scalar.
///
/// Every path sets the same bits. A filter takes the best one by itself; tests and benchmarks
/// force the others.
///
/// ```
/// # use bloomlab_blocked::{BlockedFilter, VectorPath};
/// let mut filter = BlockedFilter::new(100, 0.01)?;
/// filter.insert("a");
/// for path in VectorPath::available() {
///     filter.set_vector_path(path);
///     assert!(filter.contains("a"), "lost on {path}");
/// }
/// # Ok::<(), bloomlab_blocked::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct VectorPath(pub(crate) Level);

impl VectorPath {
    /// The fastest path on this CPU. Without the `std` feature, the fastest that the build's
    /// target features promise.
    #[inline]
    pub fn best() -> Self {
        Self(Level::try_detect().unwrap_or(Level::baseline()))
    }

    /// Every path that this CPU has, the fastest first.
    pub fn available() -> Vec<Self> {
        let best = Self::best().0;
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let lesser = [best.as_avx2().map(Simd::level), best.as_sse2().map(Simd::level)];
        #[cfg(target_arch = "aarch64")]
        let lesser = [Some(fearless_simd::Fallback::new().level())];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let lesser = [None];

        let mut paths: Vec<_> =
            [Some(best)].into_iter().chain(lesser).flatten().map(Self).collect();
        paths.dedup();
        paths
    }

    /// `"avx512"`, `"avx2"`, `"neon"` or `"scalar"`.
    #[inline(always)]
    pub fn name(self) -> &'static str {
        vector_name(self.0).unwrap_or("scalar")
    }
}

impl PartialEq for VectorPath {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for VectorPath {}

impl fmt::Display for VectorPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The instructions that `path` dispatches to.
#[inline(always)]
pub fn level_of(path: VectorPath) -> Level {
    path.0
}

/// The name of `level`, if the vector kernels suit it.
#[inline(always)]
fn vector_name(level: Level) -> Option<&'static str> {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => Some("avx512"),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => Some("avx2"),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => Some("neon"),
        _ => None,
    }
}

/// Whether `simd` lacks a shift with a count for each lane, as SSE does. A constant once inlined.
#[inline(always)]
pub fn is_scalar(simd: impl Simd) -> bool {
    vector_name(simd.level()).is_none()
}

/// Whether `simd` is AVX-512. A constant once inlined.
#[inline(always)]
pub fn is_avx512(simd: impl Simd) -> bool {
    matches!(vector_name(simd.level()), Some("avx512"))
}

/// Asks the CPU for elements of a slice ahead of their use. It holds no borrow, so the slice can
/// be written meanwhile.
#[derive(Clone, Copy, Debug)]
pub struct Prefetcher<T>(*const T);

impl<T> Prefetcher<T> {
    /// A prefetcher for `slice`.
    #[inline(always)]
    pub fn new(slice: &[T]) -> Self {
        Self(slice.as_ptr())
    }

    /// A prefetcher for the elements from `start` on.
    #[inline(always)]
    pub(crate) fn at(start: *const T) -> Self {
        Self(start)
    }

    /// Starts to fetch the element at `index`. Any index is harmless.
    #[inline(always)]
    #[allow(unsafe_code, unused_variables)]
    pub fn fetch(&self, index: usize) {
        let address = self.0.wrapping_add(index);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: x86-64 always has SSE, and a prefetch neither faults nor changes memory.
        unsafe {
            use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: a prefetch neither faults nor changes memory.
        unsafe {
            core::arch::asm!(
                "prfm pldl1keep, [{}]",
                in(reg) address,
                options(nostack, readonly, preserves_flags),
            );
        }
    }
}

/// Compiles `$body` for each vector path, with `$simd` as its token, and runs the one for `$level`.
///
/// It is `fearless_simd::dispatch!` without a copy for SSE4.2, which would run the scalar code and
/// add a third to the time that programs take to compile.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    (@ $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        ::fearless_simd::Simd::vectorize(token, #[inline(always)] || { let $simd = token; $body })
    }};
    ($level:expr, $simd:pat => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = match $level {
            ::fearless_simd::Level::Avx512(token) => $crate::dispatch!(@ token, $simd => $body),
            ::fearless_simd::Level::Avx2(token) => $crate::dispatch!(@ token, $simd => $body),
            level => $crate::dispatch!(@ level.as_sse2().expect("x86-64 has SSE2"), $simd => $body),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = ::fearless_simd::dispatch!($level, $simd => $body);
        result
    }};
}
