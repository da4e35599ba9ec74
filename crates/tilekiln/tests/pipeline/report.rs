use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::rules::{example, iso, roomy, rules_with_an_example};

#[test]
fn every_build_writes_a_report_of_its_own_findings() {
    for rule in rules_with_an_example() {
        let studio = example(rule, true);
        studio.project().build().unwrap();
        assert!(studio.read("out/report.html").contains(&format!("· {rule}</p>")), "{rule}");
    }
    let studio = example(Rule::BaseOffGrid, true);
    studio.project().build().unwrap();
    studio.draw("a", &roomy()).build();
    assert!(studio.read("out/report.html").contains("No faults found"));
}

#[test]
fn it_draws_both_diamonds_and_both_anchors() {
    let studio = iso("");
    studio.draw("a", &shifted(&roomy(), 2, -1)).project().build().unwrap();
    let html = studio.read("out/report.html");
    assert!(
        html.contains("class='expected' d='M4,32 20,40 36,32 20,24ZM19,32l2,0M20,31l0,2'"),
        "{html}"
    );
    assert!(
        html.contains("class='found' d='M6,31 22,39 38,31 22,23ZM21,30l2,2M21,32l2,-2'"),
        "{html}"
    );
}

#[test]
#[cfg(unix)]
fn file_names_stay_text() {
    let studio = iso("");
    let name = "<img src=x onerror='alert(1)'>`&";
    studio.draw(name, &solid(2, 2, RED)).draw(&name.replace('&', "-"), &solid(2, 2, RED));
    studio.project().build().unwrap();
    let html = studio.read("out/report.html");
    assert!(
        !html.contains("<img")
            && html.contains("&lt;img src=x onerror=&apos;alert(1)&apos;&gt;`&amp;")
    );
}

#[test]
fn a_check_with_an_output_writes_the_report_and_leaves_the_atlases() {
    let studio = iso("");
    studio.draw("a", &roomy()).build();
    let mut project = studio.draw("b", &solid(2, 2, RED)).project();
    project.out = Some(studio.path("out"));
    assert_eq!(project.check().unwrap().html, Some(studio.path("out/report.html")));
    assert!(studio.read("out/report.html").contains("assets/b.png"));
    assert_eq!(Built::read(&studio.path("out")).names(), ["a"]);
}
