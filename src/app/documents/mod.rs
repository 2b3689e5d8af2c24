//! Tabs, opening, saving, conflicts and recovery.
