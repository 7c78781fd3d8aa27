//! Tests of the inner parts of `sim` that need a scenario to run.

mod regions;
mod story;
