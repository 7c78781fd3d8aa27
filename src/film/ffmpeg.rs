//! MP4 and WebM, through the ffmpeg that is installed.

use crate::record::OutputFile;
use anyhow::{Context, anyhow};
use glam::UVec2;
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, Stdio};

#[derive(Clone, Copy)]
pub(super) enum Codec {
    H264,
    Vp9,
}

/// It is ended if it is dropped, before its draft is removed.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

pub(super) struct Ffmpeg {
    process: Process,
    /// A pipe could fill up, and hold both programs.
    complaints: std::fs::File,
    file: OutputFile,
}

impl Ffmpeg {
    pub fn start(file: OutputFile, codec: Codec, size: UVec2, frame_rate: f64) -> anyhow::Result<Self> {
        let input = format!(
            "-nostdin -y -v error -f rawvideo -pix_fmt rgb24 -s {}x{} -r {frame_rate} -i pipe:0",
            size.x, size.y
        );
        // Players take an untagged film's colours for those of television of its size.
        let colours = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709";
        let output = match codec {
            Codec::H264 => "-c:v libx264 -crf 19 -preset medium -movflags +faststart -f mp4",
            Codec::Vp9 => "-c:v libvpx-vp9 -crf 30 -b:v 0 -row-mt 1 -cpu-used 4 -f webm",
        };
        let (complaints, mut target) = (tempfile::tempfile()?, std::ffi::OsString::from("file:"));
        target.push(file.draft_path());
        let mut command = Command::new("ffmpeg");
        command.args([&input, colours, output].iter().flat_map(|words| words.split(' '))).arg(target);
        let process = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?).spawn();
        let process = process.map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                anyhow!("ffmpeg is not installed, or not on the PATH; .gif and .png need nothing")
            }
            _ => anyhow!("ffmpeg does not start: {error}"),
        });
        Ok(Self { process: Process(process.with_context(|| file.failure())?), complaints, file })
    }

    pub fn add(&mut self, picture: &image::RgbImage) -> anyhow::Result<()> {
        match self.process.0.stdin.as_mut().map(|pipe| pipe.write_all(picture)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.failure()),
        }
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        let has_succeeded = self.process.0.wait()?.success() && self.file.draft_path().metadata()?.len() > 0;
        if has_succeeded { self.file.finish() } else { Err(self.failure()) }
    }

    fn failure(&mut self) -> anyhow::Error {
        let status = self.process.0.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let mut words = Vec::new();
        drop(self.complaints.rewind().and_then(|()| (&self.complaints).take(2000).read_to_end(&mut words)));
        let words = Some(String::from_utf8_lossy(&words).trim().to_owned()).filter(|it| !it.is_empty());
        anyhow!(
            "{}: ffmpeg failed ({status}): {}",
            self.file.failure(),
            words.unwrap_or("it wrote no film, and gave no reason".into())
        )
    }
}
