//! The code widget.
