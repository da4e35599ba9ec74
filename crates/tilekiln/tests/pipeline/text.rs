//! Users' text stays text, whatever is in it.

use tilekiln_testkit::*;

const HOSTILE: &str =
    "\0\u{1}\u{1b}[2J\r\ncargo::error=x\u{85}\u{202e}\u{2028}\u{ffff}</script>]]>\"'&\\";

fn assert_printable(text: &str, what: &str) {
    let is_harmful =
        |c: char| c.is_control() && c != '\n' || "\u{202e}\u{2028}\u{ffff}".contains(c);
    assert!(!text.contains(is_harmful) && !text.contains("\ncargo::"), "{what}: {text:?}");
}

fn in_toml(text: &str) -> String {
    text.chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect()
}

#[test]
fn a_name_in_the_settings_is_harmless_in_errors_findings_and_the_report() {
    let name = in_toml(HOSTILE);
    assert_printable(&Studio::new(&format!("\"{name}\" = 1")).error(), "an error");

    let studio = Studio::new(&format!(
        "{ISO}[palette]\n\"{name}\" = '#123456'\n[boards.b]\nrows = ['a']\nlegend.a = \"{name}\""
    ));
    let findings = studio.project().build().unwrap().findings;
    assert_eq!(findings.len(), 2);
    findings.iter().for_each(|finding| assert_printable(&finding.to_string(), "a finding"));
    let report = studio.read("out/report.html");
    assert_printable(&report, "the report");
    assert!(studio.report_block("listing").to_string().contains("</script>]]>"));
}

#[test]
#[cfg(unix)]
fn a_file_s_name_is_harmless_in_xml_and_in_godot() {
    let studio =
        Studio::new("exports = ['tiled', 'godot']\nassets = [{ match = '**', frame_ms = 9 }]");
    let name = &HOSTILE[1..];
    assert_eq!(studio.draw(name, &solid(2, 2, RED)).build().names(), [name]);
    assert_printable(&studio.read("out/default/tiled/sprites.tsx"), "a tileset");
    assert!(studio.read("out/default/godot/animations.tres").contains(r"\u001b[2J\r\ncargo"));
    studio.output().keys().for_each(|path| assert_printable(path, "a path"));
}
