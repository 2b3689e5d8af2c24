//! vertexshaderart's textures: a row for each of the last steps, the newest first.

use super::Pixels;
use super::analyser::{Analyser, USUAL_SIZE, spectrum_byte};
use super::steps::{self, Memo};
use super::transform::{Channel, latest};
use crate::media::Signal;
use crate::plan::{AudioTexture, History};
use std::sync::Arc;

/// The samples that a row's volume is of.
const BLOCK: usize = 1024;

/// As texels, whose four components are the same.
struct Row {
    spectrum: Vec<u8>,
    decibels: Vec<f32>,
    volume: Vec<u8>,
}

pub struct Histories {
    signal: Arc<dyn Signal>,
    analyser: Analyser,
    rows: Memo<Arc<Row>>,
}

fn height() -> usize {
    AudioTexture::History(History::Spectrum).size()[1] as usize
}

impl Histories {
    pub fn new(signal: &Arc<dyn Signal>) -> Self {
        let analyser = Analyser::new(signal, Channel::Both, USUAL_SIZE);
        Self { signal: signal.clone(), analyser, rows: Memo::new(height()) }
    }

    pub fn texels(&mut self, which: History, position: i64) -> Pixels {
        let Self { signal, analyser, rows } = self;
        let positions = steps::back_from(position, i64::MIN).take(height());
        let rows: Vec<_> = positions.map(|step| rows.get(step, || row(&**signal, analyser, step).into())).collect();
        match which {
            History::Spectrum => Pixels::Bytes(joined(&rows, |row| &row.spectrum)),
            History::Decibels => Pixels::Floats(joined(&rows, |row| &row.decibels)),
            History::Volume => Pixels::Bytes(joined(&rows, |row| &row.volume)),
        }
    }
}

fn joined<T: Clone>(rows: &[Arc<Row>], part: impl Fn(&Row) -> &Vec<T>) -> Vec<T> {
    rows.iter().map(|row| &part(row)[..]).collect::<Vec<_>>().concat()
}

fn row(signal: &dyn Signal, analyser: &mut Analyser, position: i64) -> Row {
    let decibels = analyser.decibels(position);
    let spectrum: Vec<_> = decibels.iter().map(|it| spectrum_byte(*it)).collect();
    let block = latest(signal, Channel::Both, position, BLOCK);
    let root_mean_square = (block.iter().map(|it| it * it).sum::<f32>() / BLOCK as f32).sqrt();
    let swing = block.iter().map(|it| (it - block[0]).abs()).fold(0.0, f32::max);
    // The site means the first to be the block's peak, but takes its first sample.
    let sizes = [255.0 * block[0].abs(), 255.0 * root_mean_square, 127.0 * swing].map(|it| it as u8);
    let volume = sizes.into_iter().chain(spectrum.iter().copied().max());
    Row {
        volume: volume.flat_map(|it| [it; 4]).collect(),
        spectrum: spectrum.into_iter().flat_map(|it| [it; 4]).collect(),
        decibels: decibels.into_iter().flat_map(|it| [it; 4]).collect(),
    }
}
