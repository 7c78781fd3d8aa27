//! The file that recordings and checkpoints share: a signature, a version, and then blocks, each of which is whole in
//! itself. A reader skips the blocks and the fields that it does not know.

use crate::InputError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const SIGNATURE: [u8; 8] = *b"\x89THRONG\n";
/// It rises only for a change that an older reader could not skip.
pub(crate) const FORMAT: u32 = 1;
const COMPRESSION: i32 = 3;
/// No block unpacks to more, in bytes.
const LARGEST_BLOCK: u64 = 16 << 30;

pub(super) type Tag = [u8; 4];

pub(super) fn write_signature(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&SIGNATURE)?;
    out.write_all(&FORMAT.to_le_bytes())
}

/// `count` is that of the frames in it, so that a reader finds a frame without unpacking.
pub(super) fn write_block(out: &mut impl Write, tag: Tag, count: u32, value: &impl Serialize) -> io::Result<()> {
    let mut packer = zstd::Encoder::new(Vec::new(), COMPRESSION)?;
    packer.include_checksum(true)?;
    let mut packer = io::BufWriter::new(packer);
    rmp_serde::encode::write_named(&mut packer, value).map_err(io::Error::other)?;
    let packed = packer.into_inner()?.finish()?;
    out.write_all(&[&tag[..], &count.to_le_bytes(), &(packed.len() as u64).to_le_bytes(), &packed].concat())
}

/// Whether a file begins as one of these does, whatever its name.
pub(crate) fn is_container(path: &Path) -> bool {
    path.is_file() && File::open(path).and_then(|mut file| bytes(&mut file)).is_ok_and(|start| start == SIGNATURE)
}

fn bytes<const N: usize>(file: &mut File) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub tag: Tag,
    pub count: u32,
    start: u64,
    length: u64,
}

pub(crate) struct Container {
    pub(super) path: PathBuf,
    file: File,
    /// Those that are whole.
    pub(super) blocks: Vec<Block>,
}

impl Container {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let refuse = |cause: String| InputError::new(path.display(), cause);
        let failure = |error| refuse(format!("cannot read it: {error}"));
        let mut file = File::open(path).map_err(failure)?;
        let size = file.metadata().map_err(failure)?.len();
        if bytes(&mut file).ok() != Some(SIGNATURE) {
            return Err(refuse("it does not begin as Throng's recordings and checkpoints do".into()));
        }
        if let Some(format) = bytes(&mut file).ok().map(u32::from_le_bytes).filter(|&format| format > FORMAT) {
            let ours = super::VERSION;
            return Err(refuse(format!(
                "it has format version {format}, from a newer Throng; this is Throng {ours}, which reads up to {FORMAT}"
            )));
        }
        let mut next = || {
            let (tag, count) = (bytes(&mut file).ok()?, u32::from_le_bytes(bytes(&mut file).ok()?));
            let (length, start) = (u64::from_le_bytes(bytes(&mut file).ok()?), file.stream_position().ok()?);
            let end = start.checked_add(length).filter(|&end| end <= size && length > 0)?;
            file.seek(SeekFrom::Start(end)).ok().map(|_| Block { tag, count, start, length })
        };
        let blocks = std::iter::from_fn(&mut next).collect();
        Ok(Self { path: path.into(), file, blocks })
    }

    pub(super) fn find(&self, tag: Tag) -> Option<Block> {
        self.blocks.iter().copied().find(|block| block.tag == tag)
    }

    pub(super) fn read<T: DeserializeOwned>(&self, block: Block) -> Result<T, InputError> {
        let unpack = || {
            (&self.file).seek(SeekFrom::Start(block.start))?;
            let unpacker = zstd::Decoder::new((&self.file).take(block.length))?;
            let mut unpacked = BufReader::with_capacity(1 << 16, unpacker.take(LARGEST_BLOCK));
            let value = rmp_serde::from_read(&mut unpacked).map_err(io::Error::other)?;
            // The checksum comes last.
            io::copy(&mut unpacked, &mut io::sink()).map(|_| value)
        };
        unpack().map_err(|error| self.damage(block, error))
    }

    pub(super) fn damage(&self, block: Block, cause: impl std::fmt::Display) -> InputError {
        InputError::new(self.path.display(), format!("the block at byte {} is damaged: {cause}", block.start))
    }
}
