//! The Export dialog.
