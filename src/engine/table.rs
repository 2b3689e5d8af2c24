//! A storage buffer, read as a table.

use super::Value;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableQuery {
    /// The storage buffer's name.
    pub storage: String,
    /// Those past its end are left out.
    pub rows: Range<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub storage: String,
    /// How many rows the whole buffer has.
    pub length: u32,
    /// The number of the first that is here.
    pub first: u32,
    /// Each with its name. One that is not of the longest array may end early.
    pub columns: Vec<(String, Vec<Value>)>,
}

impl Table {
    /// The numbers of the rows that are here.
    pub fn rows(&self) -> Range<u32> {
        self.first..self.first + self.columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0) as u32
    }

    /// A value for each column that reaches this row.
    pub fn row(&self, row: u32) -> impl Iterator<Item = Option<Value>> {
        self.columns.iter().map(move |(_, values)| values.get(row.checked_sub(self.first)? as usize).copied())
    }
}
