//! GIF, which needs nothing installed. It keeps its palette for as long as that fits, and stores only the pixels that
//! change: so what stands still neither flickers nor takes room.

use crate::record::OutputFile;
use anyhow::Context;
use color_quant::NeuQuant;
use glam::UVec2;
use image::RgbImage;

/// The last entry of the palette shows the frame before.
const UNCHANGED: u8 = 255;
/// Browsers slow down a GIF whose frames last under two hundredths of a second.
const SHORTEST: f64 = 2.0;
/// A palette is made anew when its error has grown by this factor.
const WORN: f64 = 1.6;
/// A pixel stays as it is if it differs by less than this, summed over its channels, from how it was when it was set.
const TOLERANCE: u32 = 10;

struct Palette {
    quantiser: NeuQuant,
    colours: Vec<u8>,
    /// For each colour of six bits a channel, once it has come.
    nearest: Vec<u8>,
    /// On the picture that it was made for.
    error: f64,
}

fn distance(a: &[u8], b: &[u8]) -> u32 {
    a.iter().zip(b).map(|(&a, &b)| u32::from(a.abs_diff(b))).sum()
}

impl Palette {
    fn new(picture: &RgbImage) -> Self {
        // Edges count several times, so that small and colourful people are not outvoted by the ground.
        let is_detail = |pair: &&[[u8; 3]]| distance(&pair[0], &pair[1]) > 24;
        let (pixels, with_alpha) =
            (picture.as_chunks::<3>().0, |&[red, green, blue]: &[u8; 3]| [red, green, blue, 255]);
        let details = pixels.windows(2).filter(is_detail).flat_map(|pair| [&pair[0]; 3]);
        let samples = Vec::from_iter(pixels.iter().chain(details).flat_map(with_alpha));
        let quantiser = NeuQuant::new((samples.len() as i32 / 800_000).clamp(1, 30), UNCHANGED.into(), &samples);
        let colours = [quantiser.color_map_rgb(), vec![0; 3]].concat();
        let mut palette = Self { quantiser, colours, nearest: vec![UNCHANGED; 1 << 18], error: 0.0 };
        palette.error = palette.match_with(picture).1;
        palette
    }

    /// The entry for each pixel, and the root of their mean squared error.
    fn match_with(&mut self, picture: &RgbImage) -> (Vec<u8>, f64) {
        let mut squares = 0_u64;
        let entries = Vec::from_iter(picture.pixels().map(|&image::Rgb(colour @ [red, green, blue])| {
            let entry = &mut self.nearest[colour.iter().fold(0, |place, &it| place << 6 | usize::from(it >> 2))];
            if *entry == UNCHANGED {
                *entry = self.quantiser.index_of(&[red & !3 | 2, green & !3 | 2, blue & !3 | 2, 255]) as u8;
            }
            squares += u64::from(distance(&colour, &self.colours[3 * usize::from(*entry)..]).pow(2));
            *entry
        }));
        let error = (squares as f64 / entries.len() as f64).sqrt();
        (entries, error)
    }
}

pub(super) struct Gif {
    encoder: gif::Encoder<OutputFile>,
    /// In hundredths of a second.
    delay: u16,
    palette: Option<Palette>,
    /// For each pixel, the entry that is shown, and the colour that it was chosen for.
    shown: Vec<(u8, [u8; 3])>,
}

impl Gif {
    pub fn new(file: OutputFile, size: UVec2, frame_rate: f64) -> anyhow::Result<Self> {
        let [short, long] = [f64::floor, f64::ceil].map(|round| round(100.0 / frame_rate).max(SHORTEST));
        let delay = if 100.0 / short - frame_rate < frame_rate - 100.0 / long { short } else { long };
        let failure = file.failure();
        let mut encoder = gif::Encoder::new(file, size.x as u16, size.y as u16, &[]).context(failure.clone())?;
        encoder.set_repeat(gif::Repeat::Infinite).context(failure)?;
        Ok(Self { encoder, delay: delay as u16, palette: None, shown: Vec::new() })
    }

    pub fn frame_rate(&self) -> f64 {
        100.0 / f64::from(self.delay)
    }

    pub fn add(&mut self, picture: &RgbImage) -> anyhow::Result<()> {
        let matched = self.palette.as_mut().map(|palette| (palette.match_with(picture), palette.error));
        let kept = matched.filter(|((_, error), first)| *error <= WORN * first + 1.0).map(|((entries, _), _)| entries);
        let mut entries = kept.unwrap_or_else(|| {
            self.shown = vec![(UNCHANGED, [0; 3]); picture.len() / 3];
            self.palette.insert(Palette::new(picture)).match_with(picture).0
        });
        for ((entry, shown), pixel) in entries.iter_mut().zip(&mut self.shown).zip(picture.pixels()) {
            match shown.0 == *entry || shown.0 != UNCHANGED && distance(&shown.1, &pixel.0) < TOLERANCE {
                true => *entry = UNCHANGED,
                false => *shown = (*entry, pixel.0),
            }
        }
        let colours = self.palette.as_ref().map(|palette| palette.colours.clone()).unwrap_or_default();
        let mut frame = gif::Frame::from_palette_pixels(
            picture.width() as u16,
            picture.height() as u16,
            entries,
            colours,
            Some(UNCHANGED),
        );
        (frame.delay, frame.dispose) = (self.delay, gif::DisposalMethod::Keep);
        self.encoder.write_frame(&frame).with_context(|| self.encoder.get_ref().failure())
    }

    pub fn finish(self) -> anyhow::Result<()> {
        let failure = self.encoder.get_ref().failure();
        self.encoder.into_inner().context(failure)?.finish()
    }
}
