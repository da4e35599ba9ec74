//! The `tilekiln` command's tools other than check and build. A build script needs none of them, so
//! they are behind the `tools` feature.

mod accept;
mod draw;
mod edit;
mod fix;
mod ids;
mod init;
mod template;
mod watch;
mod write;

pub use crate::pipeline::Pipeline;
pub use accept::{Accepted, Selection, accept};
pub use draw::draw;
pub use edit::{Changed, Contents, Editor, Request};
pub use fix::{Fixed, Repair, fix};
pub use ids::answer;
pub use init::{GridChoice, Initialised, Question, init};
pub use template::{Guide, template};
pub use tilekiln_import::Answer;
pub use watch::{Places, places};
