//! The guard for code that the driver may take though the parser could not follow it.
//!
//! With no tree, where a loop ends is not known. So every condition counts its iterations, and the invocation is judged
//! as it ends: if its budget or llvmpipe's ran out, the loop with the longest open run is blamed.

use super::{declare, declare_driver_test, discards, loop_number, report_by_output};
use crate::rewrite::Edits;
use crate::syntax::Unit;
use std::ops::Range;

/// Each `for` and `while`, in the order that reports count them.
pub fn keywords(unit: &Unit) -> impl Iterator<Item = usize> {
    (0..unit.code.tokens.len()).filter(|at| matches!(unit.text(*at), "for" | "while") && unit.text(at + 1) == "(")
}

/// The tokens of a loop's condition, less what it declares. `None` where its header is not whole.
fn condition(unit: &Unit, keyword: usize) -> Option<Range<usize>> {
    let (mut clauses, mut start, mut depth) = (Vec::new(), keyword + 2, 1);
    for at in keyword + 2..unit.code.tokens.len() {
        match unit.text(at) {
            "for" | "while" => return None,
            "(" | "{" => depth += 1,
            ")" | "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 || (depth == 1 && unit.text(at) == ";") {
            clauses.push(start..at);
            start = at + 1;
        }
        if depth == 0 {
            let (("for", [_, whole, _]) | ("while", [whole])) = (unit.text(keyword), &clauses[..]) else { return None };
            let words = whole.clone().take_while(|at| unit.code.tokens[*at].is_word()).count();
            let declares = words > 1 && unit.text(whole.start + words) == "=";
            return Some(if declares { whole.start + words + 1..whole.end } else { whole.clone() });
        }
    }
    None
}

pub fn protect_unparsed(edits: &mut Edits) {
    let unit = edits.unit;
    let (mut counters, mut reports, mut first) = (String::new(), String::new(), None);
    for (index, keyword) in keywords(unit).enumerate() {
        let Some(condition) = condition(unit, keyword) else { continue };
        let (counter, number) = (format!("_fe_run{index}"), loop_number(unit.stage, index));
        if condition.is_empty() {
            edits.wrap(condition.start - 1..condition.start, "", format!("_fe_iteration({counter}, true)"));
        } else {
            edits.wrap(condition, format!("_fe_iteration({counter}, ("), "))");
        }
        counters += &format!("int {counter} = 0;\n");
        reports += &format!("_fe_left({counter}, {number}u, true);\n");
        first.get_or_insert(number);
    }
    let Some(first) = first else { return };
    declare(edits);
    declare_driver_test(edits);
    edits.header += &format!(
        "{counters}void _fe_judge() {{\nif (_fe_iterations > 0 && !_fe_driver_gave_up()) return;\n\
         _fe_left(1, {first}u, false);\n{reports}}}\n"
    );
    edits.main_end += "_fe_judge();\n";
    report_by_output(edits);
    for statement in discards(unit) {
        edits.wrap(statement, "{ _fe_judge();", "}");
    }
}
