//! What earlier builds worked out, each result under the digest of all that it follows from.
//!
//! The cache can only save time. Whatever is missing or damaged is worked out again, so a failure
//! to write it is no error.

mod memo;
mod stamp;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

pub use memo::Memo;
pub use stamp::Stamp;

use crate::Progress;
use crate::bake::TileLooks;
use crate::digest::Digest;
use crate::export::File;
use crate::load::{Header, Image};
use crate::pack::PagePlan;

/// A debug build script, a release one and the command may share an output folder.
const TOOLS_KEPT: usize = 3;

pub struct Cache {
    /// By the settings and every file's stamp: the report, in JSON, and the published files.
    pub builds: Memo<(String, Vec<File>)>,
    /// By a file's path and stamp.
    pub headers: Memo<Header>,
    /// By a file's content.
    pub images: Memo<Arc<Image>>,
    /// By a terrain's pixels, its settings and a theme.
    pub tiles: Memo<Arc<TileLooks>>,
    /// By the sizes to be packed.
    pub layouts: Memo<Vec<PagePlan>>,
    /// By what is drawn on a page or picture: the digest of its file.
    pub pictures: Memo<Digest>,
}

impl Cache {
    /// A cache that starts empty and is never saved.
    pub fn transient() -> Self {
        Self::in_folder(None, &Progress::default())
    }

    /// The caller must hold the folder's lock.
    pub fn open(folder: &Path, progress: &Progress) -> Self {
        Self::in_folder(own_folder(&folder.join("memos")).as_deref(), progress)
    }

    fn in_folder(folder: Option<&Path>, progress: &Progress) -> Self {
        let path = |name: &str| folder.map(|folder| folder.join(name));
        Self {
            builds: Memo::new(path("builds"), 1, None),
            headers: Memo::new(path("headers"), 16, None),
            images: Memo::new(path("images"), 32, Some(progress)),
            tiles: Memo::new(path("tiles"), 1, Some(progress)),
            layouts: Memo::new(path("layouts"), 1, Some(progress)),
            pictures: Memo::new(path("pictures"), 1, Some(progress)),
        }
    }

    pub fn save(&self) {
        self.headers.save();
        self.images.save();
        self.tiles.save();
        self.layouts.save();
        self.pictures.save();
        self.builds.save();
    }
}

/// Each program has a folder of its own. A version number is not enough to tell them apart:
/// another revision, or another deflate library, makes other bytes.
fn own_folder(parent: &Path) -> Option<PathBuf> {
    let program = env::current_exe().and_then(fs::metadata).ok()?;
    let tool = Digest::of((env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?));
    let own = parent.join(&tool.to_string()[..16]);
    if !own.is_dir() {
        let others = fs::read_dir(parent).into_iter().flatten().flatten();
        let mut others: Vec<_> =
            others.filter_map(|old| Some((old.metadata().ok()?.modified().ok()?, old))).collect();
        others.sort_by_key(|(modified, _)| Reverse(*modified));
        others.iter().skip(TOOLS_KEPT - 1).for_each(|(_, old)| _ = fs::remove_dir_all(old.path()));
        fs::create_dir_all(&own).ok()?;
    }
    Some(own)
}
