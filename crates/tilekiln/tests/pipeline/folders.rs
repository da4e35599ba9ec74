//! Folders of art as people really have them.

use tilekiln::{Level, Rule};
use tilekiln_testkit::*;

fn dot() -> Vec<u8> {
    png(&solid(2, 2, RED))
}

#[test]
fn names_are_kept_and_litter_is_passed_over() {
    let studio = Studio::new("[[assets]]\nmatch = 'CAF\u{c9}.png'\nanchor = [0, 0]");
    for file in ["Big Tree.PNG", "cafe\u{301}.png", "地形/стена.png", "v1.2.png"] {
        studio.write(&format!("assets/{file}"), dot());
    }
    for litter in
        ["Thumbs.db", ".DS_Store", "._x.png", "x.png~", "x.png.bak", "x.psd", "x.kra", ".git/x.png"]
    {
        studio.write(&format!("assets/{litter}"), "litter");
    }
    assert_eq!(studio.check().findings, []);
    let built = studio.build();
    assert_eq!(built.names(), ["Big Tree", "caf\u{e9}", "v1.2", "地形/стена"]);
    assert_eq!(built.manifest.sprites.get("caf\u{e9}").unwrap().anchor, [0, 0].into());
}

#[test]
fn an_image_in_another_format_is_a_warning() {
    let finding = Studio::new("").write("assets/sky.TIFF", "").finding();
    assert_eq!((finding.rule, finding.level), (Rule::UnsupportedFormat, Level::Warn));
}

#[test]
fn a_file_that_is_not_what_it_says_is_named_for_what_it_is() {
    let files: [(&[u8], _); 3] = [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "JPEG"),
        (b"", "empty"),
    ];
    for (bytes, cause) in files {
        let finding = Studio::new("").write("assets/a.png", bytes).finding();
        assert!(finding.message.contains(cause), "{finding}");
    }
}

#[test]
#[cfg(feature = "maps")]
fn a_git_lfs_pointer_is_named_in_place_of_a_map_a_tileset_or_a_list_of_regions() {
    let map = tmx([1, 1], "<tileset firstgid='1' source='set.tsx'/>");
    for file in ["m.tmx", "n.tmj", "set.tsx", "sheet.json", "sheet.xml"] {
        let is_list = file.starts_with("sheet");
        let studio = Studio::new(&match is_list {
            true => "[[assets]]\nmatch = 'sheet.png'\nregions = true".into(),
            false => format!("{ISO}[[maps]]\nmatch = '*.tm?'"),
        });
        if is_list {
            studio.write("assets/sheet.png", dot());
        } else if file == "set.tsx" {
            studio.write("assets/m.tmx", &map);
        }
        let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
        let finding = studio.write(&format!("assets/{file}"), pointer).finding();
        assert!(finding.message.contains("Git LFS pointer"), "{finding}");
        assert!(
            finding.to_string().contains(file) && finding.help.contains("git lfs pull"),
            "{finding}"
        );
    }
}

#[test]
#[cfg(unix)]
fn linked_folders_are_followed_and_a_loop_is_reported() {
    use std::os::unix::fs::symlink;
    let studio = Studio::new("");
    studio.write("shared/a.png", dot());
    symlink(studio.path("shared"), studio.path("assets/linked")).unwrap();
    assert_eq!(studio.build().names(), ["linked/a"]);
    symlink(studio.path("assets"), studio.path("shared/back")).unwrap();
    assert!(studio.error().contains("linked/back makes a loop"), "{}", studio.error());
}

#[test]
fn the_project_around_a_relative_folder_is_found_above_it() {
    let root = tilekiln::Project::around("src").root;
    assert_eq!(root.canonicalize().unwrap(), repository().canonicalize().unwrap());
}

#[test]
fn source_names_the_folder_of_art_unless_the_caller_chooses_another() {
    let studio = Studio::new("source = 'art/2d'\n[[assets]]\nmatch = 'a.png'\nslice = [3, 3]");
    studio.write("art/2d/a.png", dot()).write("assets/b.png", dot()).write("other/c.png", dot());
    assert_eq!(studio.finding().file, "art/2d/a.png");

    studio.settings("source = 'art/2d'");
    assert_eq!(studio.build().names(), ["a"]);
    let mut changed = studio.project();
    changed.assets = Some(studio.path("other"));
    for (project, name) in
        [(changed, "c"), (studio.project().with_assets(studio.path("assets")), "b")]
    {
        project.build().unwrap();
        assert_eq!(Built::read(&studio.path("out")).names(), [name]);
    }
    assert!(studio.settings("source = 'gone'").error().contains("no folder of art"));
    assert!(studio.settings("source = '.'\nout = 'art/baked'").error().contains("inside the art"));
}
