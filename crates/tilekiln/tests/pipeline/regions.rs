//! Packed sheets, with the file that names their regions.

use fastrand::Rng;
use image::imageops;
use serde_json::{Value, json};
use tilekiln::Rule;
use tilekiln_testkit::*;

const REGIONS: &str = "[[assets]]\nmatch = '**/sheet.png'\nregions = true\n";

/// A sprite as a packer would place it. `border` is the left, top, right and bottom that it trims.
struct Packed {
    name: String,
    pixels: RgbaImage,
    border: [u32; 4],
    rotated: bool,
    x: u32,
}

impl Packed {
    fn source(&self) -> RgbaImage {
        padded(&self.pixels, self.border)
    }

    fn lying(&self) -> RgbaImage {
        if self.rotated { imageops::rotate90(&self.pixels) } else { self.pixels.clone() }
    }

    fn json(&self) -> Value {
        let ((w, h), source) = (self.pixels.dimensions(), self.source());
        json!({
            "filename": format!("{}.png", self.name),
            "frame": {"x": self.x, "y": 1, "w": w, "h": h},
            "rotated": self.rotated,
            "spriteSourceSize": {"x": self.border[0], "y": self.border[1], "w": w, "h": h},
            "sourceSize": {"w": source.width(), "h": source.height()},
            "pivot": {"x": 1.0 / f64::from(source.width()), "y": 2.0},
        })
    }

    fn xml(&self) -> String {
        let ((width, height), source) = (self.lying().dimensions(), self.source());
        format!(
            "<SubTexture name='{}' x='{}' y='1' width='{width}' height='{height}' rotated='{}' \
             frameX='-{}' frameY='-{}' frameWidth='{}' frameHeight='{}' pivotX='1' pivotY='{}'/>\n",
            self.name,
            self.x,
            self.rotated,
            self.border[0],
            self.border[1],
            source.width(),
            source.height(),
            2 * source.height(),
        )
    }
}

fn pack(seed: u64) -> (RgbaImage, Vec<Packed>) {
    let (rng, mut sheet) = (&mut Rng::with_seed(seed), RgbaImage::new(80, 12));
    let sprites = Vec::from_iter((0..8).map(|index| {
        let (width, height) = (rng.u32(1..10), rng.u32(1..10));
        let (pixels, border) = (speckled(rng, width, height), [(); 4].map(|()| rng.u32(..4)));
        Packed {
            name: format!("set/a.{index}"),
            pixels,
            border,
            rotated: index % 2 == 1,
            x: 10 * index,
        }
    }));
    sprites.iter().for_each(|one| imageops::replace(&mut sheet, &one.lying(), one.x.into(), 1));
    (sheet, sprites)
}

fn hash(sprites: &[Packed]) -> String {
    let entries = sprites.iter().map(|one| format!("\"{}.png\": {}", one.name, one.json()));
    format!("{{\"frames\": {{\n{}\n}}}}", Vec::from_iter(entries).join(",\n"))
}

fn with_sidecar(keys: &str, extension: &str, text: impl AsRef<[u8]>) -> Studio {
    let studio = Studio::new(&format!("{REGIONS}{keys}"));
    studio.draw("sheet", &pack(1).0).write(&format!("assets/sheet.{extension}"), text);
    studio
}

#[test]
fn every_format_gives_back_each_sprite_on_its_canvas_with_its_pivot() {
    let (_, sprites) = pack(1);
    let frames = Vec::from_iter(sprites.iter().map(Packed::json));
    let xml = String::from_iter(sprites.iter().map(Packed::xml));
    let textures =
        json!([{"image": "other.png", "frames": []}, {"image": "a/Sheet.png", "frames": frames}]);
    let files = [
        ("json", hash(&sprites)),
        (
            "json",
            format!("{:#}", json!({"frames": frames, "meta": {"scale": "1", "image": "x.png"}})),
        ),
        ("JSON", json!({"textures": textures, "meta": {"scale": 1}}).to_string()),
        (
            "xml",
            format!(
                "<?xml version='1.0'?>\n<TextureAtlas imagePath='wrong.png'>\n{xml}</TextureAtlas>"
            ),
        ),
    ];
    for (extension, clean) in files {
        for text in [format!("\u{feff}{}", clean.replace('\n', "\r\n")), clean] {
            let built = with_sidecar("", extension, text).build();
            assert_eq!(built.names().len(), 8);
            for sprite in &sprites {
                let (name, source) = (format!("sheet/{}", sprite.name), sprite.source());
                assert_same(&built.sprite(&name), &source, &name);
                let anchor = built.manifest.sprites.get(&name).unwrap().anchor;
                assert_eq!(anchor, [1, 2 * source.height() as i32].into());
            }
        }
    }
}

#[test]
fn a_bad_sidecar_is_a_finding_with_its_line() {
    let good = r#""a": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}"#;
    let json =
        |third: &str| ("json", format!("{{\"frames\": {{\n{good},\n{third}\n}}}}").into_bytes());
    let xml = |third: &str| {
        (
            "xml",
            format!("<a>\n<SubTexture name='a' x='0' y='0' width='2' height='2'/>\n{third}</a>")
                .into_bytes(),
        )
    };
    let cases = [
        (json(r#""b" {}"#), "expected `:`"),
        (json(r#""b": {}"#), "`b` has no `frame`"),
        (json(r#""b": {"frame": {"x": 79, "y": 0, "w": 2, "h": 2}}"#), "not within the 80×12"),
        (
            json(r#""b": {"frame": {"x": 0, "y": 0, "w": 1e30, "h": 2}}"#),
            "the `w` of this `frame` can't be `1e30`",
        ),
        (json(r#""b": {"frame": {"x": 9, "y": 0, "w": -2, "h": 2}}"#), "`b`"),
        (
            json(
                r#""b": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "sourceSize": {"w": 1, "h": 2}}"#,
            ),
            "untrimmed",
        ),
        (
            json(
                r#""b": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "sourceSize": {"w": 20000, "h": 2}}"#,
            ),
            "the limit",
        ),
        (
            json(r#""b": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "triangles": [[0, 1, 2]]}"#),
            "polygon",
        ),
        (json(&good.replace("\"a\"", "\"a.png\"")), "`a` is given twice: here, and in line 2"),
        (xml("<SubTexture name='b' x='0' y='0' width='2'/>"), "no `height`"),
        (
            xml("<SubTexture name='b' x='left' y='0' width='2' height='2'/>"),
            "the `x` of this `SubTexture` can't be `left`",
        ),
        (xml("<SubTexture name='b' x='0' y='-1' width='2' height='2'/>"), "not within"),
        (xml("<SubTexture name='a' x='2' y='0' width='2' height='2'/>"), "given twice"),
        (xml("</b>"), "expected `</a>`"),
        (xml("<a>"), "cut short"),
        (("xml", b"<a>\n\n\xe9</a>".to_vec()), "UTF-8"),
    ];
    for ((extension, text), cause) in cases {
        let finding = with_sidecar("", extension, text).finding();
        assert_eq!(
            (&*finding.file, finding.line),
            (&*format!("assets/sheet.{extension}"), Some(3)),
            "{finding}"
        );
        assert!(finding.message.contains(cause), "{finding}");
    }
}

#[test]
fn a_sheet_that_can_t_be_cut_has_one_finding() {
    let keys = "pattern = '*_{frame}'\n[[assets]]\nsprites = 'sheet/a'\nanchor = 'bottom'";
    let finding = with_sidecar(keys, "txt", "").finding();
    assert_eq!((finding.rule, &*finding.file), (Rule::UnreadableRegions, "assets/sheet.png"));
}

#[test]
fn an_edit_to_the_sidecar_alone_is_built() {
    let (_, mut sprites) = pack(1);
    let studio = with_sidecar("", "json", hash(&sprites));
    studio.build();
    sprites[0].name = "renamed".into();
    assert!(
        studio
            .write("assets/sheet.json", hash(&sprites))
            .build()
            .names()
            .contains(&"sheet/renamed")
    );
    assert!(studio.output() == studio.clean_output());
}

fn aseprite_json(key: impl Fn(u32) -> String) -> String {
    let frame = |index| {
        let rect = json!({"x": index, "y": 0, "w": 1, "h": 4});
        format!("\"{}\": {}", key(index), json!({"frame": rect, "duration": 10 + index}))
    };
    let meta = json!({
        "frameTags": [
            {"name": "end", "from": 8, "to": 10, "direction": "pingpong"},
            {"name": "twice", "from": 1, "to": 2, "direction": "reverse", "repeat": "2"},
        ],
        "slices": [{"name": "feet", "keys": [{"frame": 0, "bounds": {"x": 0, "y": 2, "w": 1, "h": 2}, "pivot": {"x": 1, "y": 1}}]}],
    });
    format!(
        "{{\"frames\": {{{}}}, \"meta\": {meta}}}",
        Vec::from_iter((0..11).map(frame)).join(",")
    )
}

#[test]
fn aseprite_s_tags_count_frames_in_file_order_whatever_their_keys() {
    let keys: [fn(u32) -> String; 3] =
        [|index| format!("a {index}.aseprite"), |_| "a".into(), |_| String::new()];
    for key in keys {
        let built = with_sidecar("", "json", aseprite_json(key)).build();
        assert_eq!(built.names().len(), 11);
        for (tag, frames, loops) in [("end", [8, 9, 10, 9], true), ("twice", [2, 1, 2, 1], false)] {
            let animation = built.manifest.animations.get(&format!("sheet/{tag}")).unwrap();
            assert_eq!(
                (&animation.ms[..], animation.loops),
                (&frames.map(|frame| 10 + frame)[..], loops)
            );
            for (name, x) in animation.frames.iter().zip(frames) {
                assert_same(&built.sprite(name), &cropped(&pack(1).0, [x, 0, 1, 4]), name);
                assert_eq!(built.manifest.sprites.get(name).unwrap().anchor, [1, 3].into());
            }
        }
    }
}

#[test]
fn tags_that_play_too_much_together_are_refused() {
    let tags = vec![json!({"name": "a", "from": 0, "to": 0, "repeat": "16384"}); 1024];
    let file = json!({"frames": [pack(1).1[0].json()], "meta": {"frameTags": tags}});
    assert!(with_sidecar("", "json", file.to_string()).finding().message.contains("the limit"));
}

#[test]
fn a_region_has_settings_by_its_name() {
    let keys = "[[assets]]\nsprites = 'sheet/set/a.1'\nanchor = [7, 7]\natlas = 'ui'\n\
                [[assets]]\nsprites = 'sheet/set/a.[2-7]'\nignore = true";
    let built = with_sidecar(keys, "json", hash(&pack(1).1)).build();
    assert_eq!(built.names(), ["sheet/set/a.0", "sheet/set/a.1"]);
    let sprite = built.manifest.sprites.get("sheet/set/a.1").unwrap();
    assert_eq!(
        (sprite.anchor, &*built.manifest.pages[usize::from(sprite.page)].atlas),
        ([7, 7].into(), "ui")
    );
}

#[test]
fn a_theme_replaces_a_whole_sheet_some_regions_or_one() {
    let (sheet, sprites) = pack(1);
    let studio = with_sidecar("[themes.whole]\n[themes.some]", "json", hash(&sprites));
    let (name, single) = ("sheet/set/a.3", sprites[3].source());
    let single = solid(single.width(), single.height(), BLUE);
    let mut repainted = sheet.clone();
    imageops::invert(&mut repainted);
    studio.draw("themes/whole/sheet", &repainted).draw(&format!("themes/whole/{name}"), &single);
    let own = format!(
        "<SubTexture name='set/a.3' x='1' y='0' width='{}' height='{}'/>",
        single.width(),
        single.height()
    );
    studio
        .draw("themes/some/sheet", &padded(&single, [1, 0, 0, 0]))
        .write("assets/themes/some/sheet.xml", &own);

    let built = studio.build();
    let mut inverted = sprites[1].source();
    assert_same(&built.themed_sprite("some", "sheet/set/a.1"), &inverted, "the original");
    imageops::invert(&mut inverted);
    assert_same(&built.themed_sprite("whole", "sheet/set/a.1"), &inverted, "the repainted sheet");
    assert_eq!(
        ["whole", "some"].map(|theme| built.themed_sprite(theme, name)),
        [single.clone(), single]
    );

    assert_eq!(
        studio.write("assets/themes/some/sheet.xml", own.replace("a.3", "b")).finding().rule,
        Rule::ThemeOrphan
    );
    let moved = own.replace("/>", " pivotX='0'/>");
    assert_eq!(
        studio.write("assets/themes/some/sheet.xml", moved).finding().rule,
        Rule::ThemeGeometry
    );
    studio
        .write("assets/themes/some/sheet.xml", own)
        .draw("themes/whole/sheet", &padded(&sheet, [1; 4]));
    assert_eq!(studio.finding().rule, Rule::ThemeGeometry);
}

#[test]
fn a_region_s_base_is_judged_around_its_pivot() {
    let studio = Studio::new(&format!("{ISO}{REGIONS}"));
    studio.draw("sheet", &padded(&block(5), [3, 0, 0, 2]));
    let with_pivot = |x: i32, y: i32| {
        let xml = format!(
            "<SubTexture name='a' x='0' y='0' width='35' height='23' pivotX='{x}' pivotY='{y}'/>"
        );
        studio.write("assets/sheet.xml", xml)
    };
    let report = with_pivot(19, 13).check();
    assert_eq!((report.findings, report.summary.verified), (vec![], 1));

    let finding = with_pivot(17, 14).finding();
    assert_eq!((finding.rule, finding.offset), (Rule::BaseOffGrid, Some([2, -1].into())));
    assert!(
        finding.message.starts_with("in region `a`")
            && finding.help.ends_with("set `anchor = [19, 13]` for it"),
        "{finding}"
    );
}
