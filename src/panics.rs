//! Code that may panic and must not end the program: a user's own, or a graphics driver's.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Returns the words of a panic. Its place has been printed by then.
pub(crate) fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        words.unwrap_or("it gave no reason").into()
    })
}
