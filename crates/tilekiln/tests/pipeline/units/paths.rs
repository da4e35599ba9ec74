use std::path::Path;

use tilekiln_core::paths::*;

#[test]
fn a_verbatim_windows_path_is_shown_as_people_write_it() {
    let shown = |path: &str| displayed(Path::new(path)).replace('\\', "/");
    assert_eq!(shown(r"\\?\C:\game\out"), "C:/game/out");
    assert_eq!(shown(r"\\?\UNC\server\art\a.png"), "//server/art/a.png");
}

#[test]
#[cfg(windows)]
fn art_on_another_drive_is_shown_by_its_whole_path() {
    assert_eq!(relative(Path::new(r"D:\art\a.png"), Path::new(r"C:\game")), "D:/art/a.png");
}
