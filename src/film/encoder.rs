//! Turns pictures into a file, or into numbered ones. None takes the place of another until it is whole.

use super::ffmpeg::{Codec, Ffmpeg};
use super::gif::Gif;
use crate::input::{InputError, has_extension};
use crate::record::OutputFile;
use anyhow::Context;
use glam::UVec2;
use image::{ImageEncoder, RgbImage};
use std::path::{Path, PathBuf};

pub(crate) const EXTENSIONS: [&str; 4] = ["mp4", "webm", "gif", "png"];

enum Target {
    Ffmpeg(Ffmpeg),
    Gif(Box<Gif>),
    /// With the number of the next.
    Pictures(Numbering, u64),
}

pub(super) struct Encoder {
    target: Target,
    /// As the file will have them.
    pub frame_rate: f64,
    pub size: UVec2,
}

/// The names of a sequence of pictures.
struct Numbering {
    folder: PathBuf,
    /// What stands round the number, which has at least so many `digits`.
    before: String,
    after: String,
    digits: usize,
}

impl Numbering {
    /// From a name with `%d` or `%04d` in it.
    fn of(path: &Path) -> Option<Self> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 1 } else { digits.parse::<u8>().ok()?.min(20) };
        Some(Self { folder: path.parent()?.into(), before: before.into(), after: after.into(), digits: digits.into() })
    }

    fn beside(path: &Path) -> Self {
        let before = format!("{}-", path.file_stem().unwrap_or_default().display());
        Self { folder: path.parent().unwrap_or(path).into(), before, after: ".png".into(), digits: 5 }
    }

    fn path(&self, number: u64) -> PathBuf {
        let Self { folder, before, after, digits } = self;
        folder.join(format!("{before}{number:0digits$}{after}"))
    }
}

/// Whether a name asks for more than one picture.
pub(crate) fn is_film(path: &Path) -> bool {
    !has_extension(path, "png") || Numbering::of(path).is_some()
}

pub(crate) fn save_png(mut file: OutputFile, picture: &RgbImage) -> anyhow::Result<()> {
    let encoder = image::codecs::png::PngEncoder::new(&mut file);
    let written = encoder.write_image(picture, picture.width(), picture.height(), image::ExtendedColorType::Rgb8);
    written.with_context(|| file.failure())?;
    file.finish()
}

impl Encoder {
    pub fn new(path: &Path, mut size: UVec2, mut frame_rate: f64, notes: &mut Vec<String>) -> anyhow::Result<Self> {
        let target = match EXTENSIONS.into_iter().find(|extension| has_extension(path, extension)) {
            Some("mp4") => {
                let asked = size;
                size = size.map(|side| side.next_multiple_of(2));
                notes.extend((size != asked).then(|| {
                    format!("H.264 needs even sides, so {}x{} is padded to {}x{}", asked.x, asked.y, size.x, size.y)
                }));
                Target::Ffmpeg(Ffmpeg::start(OutputFile::create(path)?, Codec::H264, size, frame_rate)?)
            }
            Some("webm") => Target::Ffmpeg(Ffmpeg::start(OutputFile::create(path)?, Codec::Vp9, size, frame_rate)?),
            Some("gif") => {
                let gif = Gif::new(OutputFile::create(path)?, size, frame_rate)?;
                let asked = std::mem::replace(&mut frame_rate, gif.frame_rate());
                notes.extend(((frame_rate - asked).abs() > 1e-6).then(|| {
                    format!(
                        "a GIF counts in hundredths of a second, so it has {frame_rate:.2} frames a second for {asked}"
                    )
                }));
                Target::Gif(gif.into())
            }
            Some(_) => {
                let numbering = Numbering::of(path).unwrap_or_else(|| Numbering::beside(path));
                // If the folder cannot be made, the next line says so.
                drop(path.parent().map(std::fs::create_dir_all));
                OutputFile::create(&numbering.path(1))?;
                Target::Pictures(numbering, 1)
            }
            None => {
                return Err(InputError::new(path.display(), "the name must end in .png, .mp4, .webm or .gif").into());
            }
        };
        Ok(Self { target, frame_rate, size })
    }

    pub fn add(&mut self, mut picture: RgbImage) -> anyhow::Result<()> {
        if self.size != picture.dimensions().into() {
            let (right, bottom) = (picture.width() - 1, picture.height() - 1);
            picture = RgbImage::from_fn(self.size.x, self.size.y, |x, y| picture[(x.min(right), y.min(bottom))]);
        }
        match &mut self.target {
            Target::Ffmpeg(ffmpeg) => ffmpeg.add(&picture),
            Target::Gif(gif) => gif.add(&picture),
            Target::Pictures(numbering, next) => {
                save_png(OutputFile::create(&numbering.path(std::mem::replace(next, *next + 1)))?, &picture)
            }
        }
    }

    pub fn finish(self, notes: &mut Vec<String>) -> anyhow::Result<()> {
        match self.target {
            Target::Ffmpeg(ffmpeg) => ffmpeg.finish(),
            Target::Gif(gif) => gif.finish(),
            Target::Pictures(numbering, next) => {
                let (first, stale) = (numbering.path(1), numbering.path(next));
                notes.push(format!("the pictures are {} to {}", first.display(), numbering.path(next - 1).display()));
                notes.extend(
                    stale.exists().then(|| format!("those from {} on are of an earlier film", stale.display())),
                );
                Ok(())
            }
        }
    }
}
