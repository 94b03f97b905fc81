//! Files that the program writes. Each appears whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

/// An output path. It is checked before the work begins, so that a typing error does not waste a long search.
pub(crate) struct Output {
    given: PathBuf,
    /// Without links, so that the file is replaced and not a link to it.
    real: PathBuf,
}

impl Output {
    /// It must be none of the files in `taken`, which come with their roles.
    pub(crate) fn new(path: &Path, taken: &[(&Path, &str)]) -> anyhow::Result<Self> {
        let check = || {
            let real = resolve(path)?;
            ensure!(
                !real.is_dir() && !path.as_os_str().as_encoded_bytes().ends_with(b"/"),
                "it is a folder"
            );
            for (other, role) in taken.iter().filter(|_| !is_device(&real)) {
                ensure!(!resolve(other).is_ok_and(|other| is_same(&other, &real)), "it is {role}");
            }
            if !is_stream(&real) {
                draft(&real, "")?;
            }
            Ok(Self { given: path.to_owned(), real })
        };
        check().with_context(|| format!("cannot write {path:?}"))
    }

    pub(crate) fn write(&self, text: &str) -> anyhow::Result<()> {
        let write = || match is_stream(&self.real) {
            true => fs::File::options().append(true).open(&self.real)?.write_all(text.as_bytes()),
            false => Ok(draft(&self.real, text)?.persist(&self.real).map(drop)?),
        };
        match write() {
            // Another file may still be wanted.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.with_context(|| format!("cannot write {:?}", self.given)),
        }
    }
}

/// Writes the first of `paths` that does not exist, and returns it.
pub(crate) fn write_new(paths: impl Iterator<Item = PathBuf>, text: &str) -> io::Result<PathBuf> {
    for path in paths.filter(|path| path.symlink_metadata().is_err()) {
        match draft(&path, text)?.persist_noclobber(&path) {
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {}
            outcome => return Ok(outcome.map(|_| path)?),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// A file beside `path`, which is removed unless it is kept.
pub(crate) fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    // Opened as any new file is, since a temporary one would be private.
    let create = |name: &Path| fs::File::create_new(name);
    let mut file = tempfile::Builder::new().make_in(folder_of(path), create)?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| match path.file_name() {
        Some(name) => Ok(folder_of(path).canonicalize()?.join(name)),
        None => Err(error),
    })
}

/// Such as `/dev/null` or a pipe, which must not be replaced.
fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file())
}

/// A device, or the file that this program's own output goes to.
fn is_stream(path: &Path) -> bool {
    let is_own =
        |file| [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|own| own == file);
    is_device(path) || Handle::from_path(path).is_ok_and(is_own)
}

/// On some file systems, names that differ in case are one file.
fn is_same(one: &Path, other: &Path) -> bool {
    one == other || same_file::is_same_file(one, other).unwrap_or(false)
}
