//! `fescue table`

use super::arguments::{Loaded, Moment, Target, range};
use super::report::{Failure, as_json, say};
use crate::build::Variant;
use crate::engine::{Table, TableQuery, Value};
use clap::Args;
use serde_json::{Value as Json, json};
use std::ops::Range;

const USUAL_ROWS: u32 = 100;
const MOST_ROWS: usize = 1 << 20;

#[derive(Args)]
pub struct TableArguments {
    #[command(flatten)]
    target: Target,
    /// The storage buffer [default: the first]
    #[arg(long, value_name = "NAME")]
    buffer: Option<String>,
    /// From row A up to B, which is left out [default: 0..100]
    #[arg(long, value_name = "A..B", value_parser = rows)]
    rows: Option<Range<u32>>,
    #[command(flatten)]
    moment: Moment,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn rows(text: &str) -> Result<Range<u32>, String> {
    let rows = range(text)?;
    if (1..=MOST_ROWS).contains(&rows.len()) { Ok(rows) } else { Err(format!("ask for 1 to {MOST_ROWS} rows")) }
}

impl TableArguments {
    pub fn run(self) -> Result<(), Failure> {
        let build = self.target.build_or_report()?;
        let names: Vec<_> = build.storage().collect();
        let lack = || Failure::from(format!("{}: no shader has a storage block", self.target.paths[0].display()));
        let first = *names.first().ok_or_else(lack)?;
        let storage = self.buffer.clone().unwrap_or(first.into());
        if !names.contains(&storage.as_str()) {
            return Err(Failure::Usage(format!("--buffer must be one of {}", names.join(", "))));
        }
        let inputs = self.moment.inputs(&build);
        let query = TableQuery { storage, rows: self.rows.clone().unwrap_or(0..USUAL_ROWS) };
        let mut loaded = Loaded::new(&build, &Variant::default())?;
        let table = loaded.attempt(|engine| engine.table(&inputs, &query))?.ok_or_else(lack)?;
        loaded.report(&loaded.engine.notes())?;
        if query.rows.start >= table.length.max(1) {
            return Err(Failure::Usage(format!("--rows is too high: the buffer has {}", table.length)));
        }
        say(if self.json { as_object(&table).to_string() } else { as_text(&table) });
        Ok(())
    }
}

fn as_object(table: &Table) -> Json {
    let numbers = |value: &Value| value.numbers().map(|number| as_json(value.kind.scalar, number)).collect::<Json>();
    let column = |(name, values): &(String, Vec<Value>)| {
        let ty = values.first().map(|value| value.kind.glsl_name());
        json!({"name": name, "type": ty, "values": values.iter().map(numbers).collect::<Json>()})
    };
    let columns: Json = table.columns.iter().map(column).collect();
    json!({"buffer": table.storage, "length": table.length, "first": table.first, "columns": columns})
}

fn as_text(table: &Table) -> String {
    let names = table.columns.iter().map(|(name, _)| name.clone());
    let mut lines: Vec<Vec<String>> = vec![["row".into()].into_iter().chain(names).collect()];
    for row in table.rows() {
        let cells = table.row(row).map(|value| value.map(|it| it.to_string()).unwrap_or_default());
        lines.push([row.to_string()].into_iter().chain(cells).collect());
    }
    let widths: Vec<_> = (0..lines[0].len()).map(|at| lines.iter().map(|it| it[at].len()).max().unwrap_or(0)).collect();
    let padded = |cells: &Vec<String>| {
        let cells: Vec<_> = cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("   ").trim_end().to_owned()
    };
    let mut text: Vec<_> = lines.iter().map(padded).collect();
    if table.rows().end < table.length {
        text.push(format!("`{}` has {} rows. Choose others with --rows.", table.storage, table.length));
    }
    text.join("\n")
}
