//! Writes trajectories as the text that PedPy reads, or as CSV.

use crate::record::inert;
use crate::sim::Snapshot;
use std::io::{self, Write};

pub(crate) struct TextWriter<W> {
    pub out: W,
    frame_rate: f64,
    /// For CSV: the last field of each crowd's rows, by the stage.
    crowds: Option<Vec<Vec<Vec<u8>>>>,
    text: Vec<u8>,
}

impl<W: Write> TextWriter<W> {
    pub fn pedpy(mut out: W, frame_rate: f64) -> io::Result<Self> {
        // PedPy takes the frame rate and the unit from the comments, so nothing else may stand there.
        writeln!(out, "# framerate: {frame_rate}\n# id frame x/m y/m z/m")?;
        Ok(Self { out, frame_rate, crowds: None, text: Vec::new() })
    }

    /// `crowds` are their names at each stage.
    pub fn csv(mut out: W, frame_rate: f64, crowds: &[Vec<&str>]) -> io::Result<Self> {
        writeln!(out, "id,frame,time_s,x_m,y_m,z_m,crowd")?;
        let field = |name: &&str| {
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record([inert(name).replace(char::is_control, " ")])?;
            writer.into_inner().map_err(|error| error.into_error())
        };
        let crowds = crowds.iter().map(|names| names.iter().map(field).collect()).collect::<io::Result<_>>()?;
        Ok(Self { out, frame_rate, crowds: Some(crowds), text: Vec::new() })
    }

    pub fn add(&mut self, number: u64, frame: &Snapshot) -> io::Result<()> {
        let time = (number as f64 / self.frame_rate * 1e9).round() / 1e9;
        let (separator, when) = match self.crowds {
            Some(_) => (b',', format!(",{number},{time}")),
            None => (b' ', format!(" {number}")),
        };
        let (text, mut digits) = (&mut self.text, itoa::Buffer::new());
        text.clear();
        for (index, &id) in frame.ids.iter().enumerate() {
            text.extend(digits.format(id).bytes().chain(when.bytes()));
            for metres in (frame.origin.extend(0.0) + frame.positions[index].as_dvec3()).to_array() {
                text.push(separator);
                push_four_decimals(text, metres);
            }
            if let Some(crowds) = &self.crowds {
                text.push(separator);
                text.extend(crowds[frame.stage].get(usize::from(frame.crowds[index])).map_or(&b"\n"[..], |it| it));
            } else {
                text.push(b'\n');
            }
        }
        self.out.write_all(text)
    }
}

/// Like `{:.4}`, which would take longer than the simulation itself.
fn push_four_decimals(text: &mut Vec<u8>, value: f64) {
    let units = (value.abs() * 1e4 + 0.5) as u64;
    if value < 0.0 && units > 0 {
        text.push(b'-');
    }
    text.extend(itoa::Buffer::new().format(units / 10_000).bytes());
    text.push(b'.');
    text.extend([1000, 100, 10, 1].map(|place| b'0' + (units / place % 10) as u8));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_the_standard_library_would() {
        for value in [0.0, 1.0, -0.25, 12.34567, -0.00006, 9.99996, 5_700_011.123_44] {
            let mut text = Vec::new();
            push_four_decimals(&mut text, value);
            assert_eq!(String::from_utf8(text).unwrap(), format!("{value:.4}"));
        }
    }
}
