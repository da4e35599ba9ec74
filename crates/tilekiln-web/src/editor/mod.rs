//! The page of `tilekiln edit`: the preview and the report as one application, with the controls that
//! change the settings.

mod terrains;

pub use terrains::PieceTerrains;

use crate::page::Page;

/// Returns the page's HTML.
pub fn page() -> String {
    let style = [
        include_str!("../../pages/preview/style.css"),
        include_str!("../../pages/report/style.css"),
        include_str!("../../pages/editor/style.css"),
    ];
    let page = Page {
        title: "tilekiln edit",
        style: &style.concat(),
        body: include_str!("../../pages/preview/body.html"),
        script: include_str!("../../pages/bundle/editor.js"),
    };
    page.html()
}
