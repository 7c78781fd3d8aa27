//! Output files that appear whole or not at all.

use crate::input::InputError;
use anyhow::Context;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Is written beside its path under another name, so that a failed run leaves an earlier file as it was.
pub(crate) struct OutputFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, InputError> {
        let refuse = |cause: String| InputError::new(path.display(), format!("cannot write there: {cause}"));
        let folder = folder_of(path);
        if path.is_dir() {
            return Err(refuse("it is a folder".into()));
        }
        // The draft would take the place of the device or the pipe itself.
        if path.exists() && !path.is_file() {
            return Err(refuse("it is no plain file".into()));
        }
        if !folder.is_dir() {
            return Err(refuse(format!("there is no folder {}", folder.display())));
        }
        // `File::create_new` gives the usual permissions, where a temporary file's would be private.
        let draft = tempfile::Builder::new()
            .prefix(path.file_name().unwrap_or_default())
            .suffix(".part")
            .make_in(folder, |draft| std::fs::File::create_new(draft))
            .map_err(|error| refuse(error.kind().to_string()))?;
        Ok(Self { path: path.into(), draft: BufWriter::with_capacity(1 << 16, draft) })
    }

    /// Replaces a file with one that would also survive a power cut. A link stays a link, and permissions are kept.
    #[cfg(feature = "graphics")]
    pub fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let (mut file, failure) = (Self::create(&real)?, || format!("cannot write {}", path.display()));
        file.write_all(bytes).and_then(|()| file.flush()).with_context(failure)?;
        let draft = file.draft.get_ref().as_file();
        if let Ok(old) = real.metadata() {
            anyhow::ensure!(!old.permissions().readonly(), "{}: it is read-only", failure());
            draft.set_permissions(old.permissions()).with_context(failure)?;
        }
        file.sync().with_context(failure)?;
        file.finish()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For a library or a program that writes by name.
    pub fn draft_path(&self) -> &Path {
        self.draft.get_ref().path()
    }

    pub fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    /// Waits until it would survive a power cut.
    pub fn sync(&mut self) -> io::Result<()> {
        self.flush().and_then(|()| self.draft.get_ref().as_file().sync_all())
    }

    pub fn finish(self) -> anyhow::Result<()> {
        self.publish().map(drop)
    }

    /// Gives it its name, and returns it for more to be written.
    pub fn publish(self) -> anyhow::Result<std::fs::File> {
        let failure = self.failure();
        let draft = self.draft.into_inner().map_err(io::IntoInnerError::into_error);
        draft.and_then(|draft| draft.persist(&self.path).map_err(|error| error.error)).context(failure)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

/// Whether two paths name one file, which need not exist yet.
pub(crate) fn is_same_place(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| folder_of(path).canonicalize().ok().zip(path.file_name().map(ToOwned::to_owned));
    one == other || place(one).is_some_and(|it| Some(it) == place(other))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path with more letters at the end of its name.
pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// Keeps a spreadsheet from taking text for a formula.
pub(crate) fn inert(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text.into() }
}
