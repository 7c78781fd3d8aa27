//! Tests of the inner parts of `sim` that need a scenario to run.

mod late_events;
mod regions;
mod story;
