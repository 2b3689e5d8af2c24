//! Turns a plan and inputs into frames and values.
