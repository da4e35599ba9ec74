//! The scan stage: lists the images and maps under a folder, and the files that may describe them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;
use std::{fs, iter};

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::paths::{displayed, relative, resolved};
use tilekiln_core::store::Stamp;
use walkdir::{DirEntry, WalkDir};

use crate::documents::Document;
use crate::formats::{ImageFormat, sidecar};

/// Extensions of images that tilekiln can't read but that a user may expect to be packed. Editors'
/// working files, such as `.psd`, are not listed.
const OTHER_FORMATS: [&str; 9] = ["avif", "dds", "exr", "hdr", "heic", "jxl", "svg", "tif", "tiff"];

/// The extension of a project of Tiled's.
pub const TILED_PROJECT: &str = "tiled-project";

const FILES_PER_TASK: usize = 256;

pub struct FoundFile {
    pub path: PathBuf,
    /// The path relative to the scanned folder, with `/` as the separator.
    pub relative: String,
    pub format: Format,
    /// File metadata that changes when the file does. `None` if it can't be read, or if the file
    /// was written too recently for it to be trusted.
    pub stamp: Option<Stamp>,
    /// Bytes to read instead of the file on disk, to try out a change before it is saved.
    pub unsaved: Option<Arc<[u8]>>,
    /// Whether the scan followed a symlink on its way to the file.
    pub is_linked: bool,
    /// The image as it was first read under this stamp. A list of files that is kept from one run to
    /// the next then needs no cache.
    pub(crate) image: OnceLock<Arc<Document>>,
}

/// The kind of a file, judged by its extension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Image(&'static ImageFormat),
    /// An image in a format that tilekiln can't read.
    OtherImage,
    /// JSON may list the regions (sprite rectangles) of a sprite sheet, or be a map.
    Json,
    /// Another kind of file that may list the regions of a sheet.
    Sidecar,
    Map,
    /// A file that maps refer to, such as a tileset or a template.
    MapPart,
}

impl FoundFile {
    /// Reads the file's metadata again.
    pub fn restamp(&mut self) {
        self.stamp = stamp_of(&self.path, SystemTime::now());
        self.image.take();
    }

    /// A digest of the file's path and stamp, under which the digest of its content is cached.
    pub(crate) fn stamp_digest(&self) -> Option<Digest> {
        Some(Digest::of((self.path.as_os_str(), self.stamp?)))
    }
}

impl Format {
    /// Classifies a file by its extension. `None` if the pipeline has no use for such a file.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = &*path.extension()?.to_str()?.to_ascii_lowercase();
        if let Some(format) = ImageFormat::with_extension(extension) {
            return Some(Self::Image(format));
        }
        #[cfg(feature = "maps")]
        if let Some(kind) = crate::formats::MapFormat::kind_of_file(extension) {
            return Some(kind);
        }
        match extension {
            "json" => Some(Self::Json),
            _ if sidecar::EXTENSIONS.contains(&extension) => Some(Self::Sidecar),
            _ => OTHER_FORMATS.contains(&extension).then_some(Self::OtherImage),
        }
    }

    /// Returns the image format, or `None` if this is not a supported kind of image.
    pub fn image(self) -> Option<&'static ImageFormat> {
        match self {
            Self::Image(format) => Some(format),
            _ => None,
        }
    }

    pub fn may_list_regions(self) -> bool {
        matches!(self, Self::Json | Self::Sidecar)
    }
}

/// Lists the files under `folder`, sorted so that the order does not depend on the file system.
/// Nothing in the `output` folders is listed, even if a symlink leads there. The `output` paths
/// must already be [`resolved`].
pub fn scan(folder: &Path, output: &[PathBuf]) -> Result<Vec<FoundFile>> {
    if !folder.is_dir() {
        return Err(Error::usage(format!("there is no folder of art at {}", displayed(folder)))
            .help("put your sprites there and run `tilekiln init`, or name it as `source`"));
    }
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let mut filter = OutputFilter { output, excluded_paths: Vec::new(), links: Vec::new() };
    filter.exclude_output_under(folder, &resolved(folder));
    let mut failure = Ok(());
    let entries = entries.filter_entry(|entry| {
        !is_hidden(entry.file_name()) && !is_ldtk_backup(entry.path()) && !filter.excludes(entry)
    });
    // An outer `None` stops the walk at the first fatal error. An inner `None` skips one entry.
    let files = entries.map_while(|entry| match entry {
        Ok(entry) if entry.file_type().is_file() => Some(Some(entry.into_path())),
        Ok(_) => Some(None),
        Err(cause) => {
            failure = check_walk_error(cause, folder, output);
            if failure.is_ok() { Some(None) } else { None }
        }
    });
    // One thread walks the folders while the others read the metadata of the files found so far.
    let mut files = files.flatten().fuse();
    let batches = iter::repeat_with(|| Vec::from_iter(files.by_ref().take(FILES_PER_TASK)));
    let now = SystemTime::now();
    let mut found: Vec<_> = (batches.take_while(|batch| !batch.is_empty()).par_bridge())
        .flat_map_iter(|batch| batch.into_iter().filter_map(|path| describe(path, folder, now)))
        .collect();
    failure?;
    if !filter.links.is_empty() {
        let links = HashSet::<_>::from_iter(filter.links.iter().map(PathBuf::as_path));
        for file in &mut found {
            file.is_linked = file.path.ancestors().any(|path| links.contains(path));
        }
    }
    found.par_sort_unstable_by(|a, b| (&a.relative, &a.path).cmp(&(&b.relative, &b.path)));
    Ok(found)
}

/// Describes a file that lies outside the scanned `folder`. `None` if the pipeline has no use for it.
pub fn describe_outside(path: PathBuf, folder: &Path) -> Option<FoundFile> {
    let relative = relative(&path, folder);
    Some(FoundFile { relative, ..describe(path, folder, SystemTime::now())? })
}

/// Classifies a file and reads its metadata. `None` if the pipeline has no use for the file.
fn describe(path: PathBuf, folder: &Path, now: SystemTime) -> Option<FoundFile> {
    let format = Format::of(&path)?;
    let mut relative = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
    if MAIN_SEPARATOR != '/' {
        relative = relative.replace(MAIN_SEPARATOR, "/");
    }
    let stamp = stamp_of(&path, now);
    Some(FoundFile {
        path,
        relative,
        format,
        stamp,
        unsaved: None,
        is_linked: false,
        image: OnceLock::new(),
    })
}

fn stamp_of(path: &Path, now: SystemTime) -> Option<Stamp> {
    Stamp::settled(&fs::metadata(path).ok()?, now)
}

/// Keeps the walk out of the output folders, or atlas pages would be packed as sprites.
struct OutputFilter<'a> {
    output: &'a [PathBuf],
    /// The paths at which the walk will meet an output folder, directly or through the symlinks
    /// that it has followed so far.
    excluded_paths: Vec<PathBuf>,
    /// The symlinks that the walk has met.
    links: Vec<PathBuf>,
}

impl OutputFilter<'_> {
    /// Returns whether to skip `entry`. For a symlink, also records the output folders behind it.
    fn excludes(&mut self, entry: &DirEntry) -> bool {
        if !entry.path_is_symlink() {
            return self.excluded_paths.iter().any(|path| path == entry.path());
        }
        let target = resolved(entry.path());
        self.links.push(entry.path().to_owned());
        self.exclude_output_under(entry.path(), &target);
        self.output.iter().any(|folder| target.starts_with(folder))
    }

    /// Records each output folder under `target`, as the walk will see it: under `path`, which
    /// resolves to `target`.
    fn exclude_output_under(&mut self, path: &Path, target: &Path) {
        let further_down = self.output.iter().filter_map(|folder| folder.strip_prefix(target).ok());
        self.excluded_paths.extend(further_down.map(|rest| path.join(rest)));
    }
}

/// Returns whether a broken symlink points into or above an output folder, which a build has yet to
/// create.
fn points_to_output(link: &Path, output: &[PathBuf]) -> bool {
    let Ok(target) = fs::read_link(link) else { return false };
    let target = resolved(&link.with_file_name(target));
    output.iter().any(|folder| folder.starts_with(&target) || target.starts_with(folder))
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Returns `Ok` if an error from the walk is harmless, and otherwise the error to show the user.
fn check_walk_error(cause: walkdir::Error, folder: &Path, output: &[PathBuf]) -> Result<()> {
    let path = cause.path().unwrap_or(folder).to_owned();
    // Editors lock files with hidden, broken symlinks, and their temporary files can vanish during
    // the walk.
    let is_missing = cause.io_error().is_some_and(|cause| cause.kind() == ErrorKind::NotFound);
    if path.file_name().is_some_and(is_hidden) && cause.depth() > 0
        || is_missing && (!path.is_symlink() || points_to_output(&path, output))
    {
        return Ok(());
    }
    Err(match cause.into_io_error() {
        Some(cause) if path.is_symlink() => Error::io("follow the link", &path)(cause)
            .help("remove the link, or restore what it points to"),
        Some(cause) => Error::io("read", &path)(cause),
        None => Error::usage(format!("the link {} makes a loop of folders", displayed(&path)))
            .help("remove the link, or point it outside the folders that hold it"),
    })
}

/// Whether this is the folder `NAME/backups`, where LDtk keeps old copies of `NAME.ldtk`.
fn is_ldtk_backup(path: &Path) -> bool {
    path.ends_with("backups")
        && path.parent().is_some_and(|folder| folder.with_added_extension("ldtk").is_file())
}
