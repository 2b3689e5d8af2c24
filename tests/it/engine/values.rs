//! Probed values, their statistics and their pictures.

use super::plans::*;
use crate::support::assert_colour;
use fescue::engine::{Look, Mapping, Mark, Sample, Show, View};
use fescue::plan::{Scalar, Stage};

#[test]
fn fragment_values_are_exact() {
    let mut engine = engine_with(probed());
    let large = engine.values(&at(0), site(2, Stage::Fragment, Scalar::Uint), None).unwrap();
    assert_eq!(large.at([0, 2]).value().unwrap().to_string(), "4000000009");
    let root = engine.values(&at(0), site(1, Stage::Fragment, Scalar::Float), None).unwrap();
    assert_eq!(root.at([8, 0]).value().unwrap().to_string(), "2.0");
    assert_eq!((root.at([12, 0]), root.at([16, 0])), (Sample::Unreached, Sample::Uncovered));
    let statistics = root.statistics();
    assert_eq!((statistics.min[0], statistics.max[0]), (Some(0.0), Some(7_f32.sqrt().into())));
    assert_eq!((statistics.nan, statistics.reached_share()), (4 * 16, 0.75));
}

#[test]
fn vertex_statistics_cover_every_instance() {
    let (mut engine, reading) = (engine_with(probed_points()), site(1, Stage::Vertex, Scalar::Int));
    let statistics = engine.statistics(&at(0), reading).unwrap();
    assert_eq!((statistics.min[0], statistics.max[0]), (Some(1.0), Some(23.0)));
    assert_eq!((statistics.covered, statistics.reached), (12, 9));
    let pixels = engine.values(&at(0), reading, None).unwrap();
    assert_eq!(pixels.at([10, 6]).value().unwrap().to_string(), "12");
    assert_eq!(pixels.at([9, 6]), Sample::Uncovered);
}

#[test]
fn looks_map_values_and_mark_the_rest() {
    let mut engine = engine_with(probed());
    let show = Show::Value(site(1, Stage::Fragment, Scalar::Float));
    let mut picture =
        |mapping, tint| engine.render(&at(0), &View { show, look: Look { mapping, tint, ..Look::default() } }).unwrap();
    let mark = |mark: Mark, x, y| mark.colour(x, y).map(|byte| f32::from(byte) / 255.0);
    let gray = picture(Mapping::Gray, false);
    assert_colour(&gray, 4, 3, &[0.0, 0.0, 0.0, 1.0]);
    assert_colour(&gray, 8, 3, &[1.0, 1.0, 1.0, 1.0]);
    assert_colour(&gray, 1, 3, &mark(Mark::Nan, 1, 3));
    assert_colour(&gray, 13, 3, &mark(Mark::Unreached, 13, 3));
    assert_colour(&picture(Mapping::Fitted, false), 8, 3, &[2.0 / 7_f32.sqrt(); 3]);
    let tinted = picture(Mapping::Gray, true);
    assert_colour(&tinted, 5, 3, &[1.0; 3]);
    assert_colour(&tinted, 6, 3, &mark(Mark::Above, 6, 3));
}
