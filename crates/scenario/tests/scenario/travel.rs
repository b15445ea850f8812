//! A scenario comes back whole from a link or a zip, and a bad one is refused.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use understudy_scenario::{File, Link, MAX_BYTES, Scenario, Selected};

use crate::scenario;

fn example() -> Scenario {
    let files = [("site.yml", "- hosts: all # é\r\n"), ("inventory.ini", "web1\n"), ("empty", "")];
    let mut scenario = scenario("-i inventory.ini -e a='b' --check site.yml", &files);
    scenario
        .files
        .insert("files/run".into(), File { content: vec![0, 255, b'\n'], executable: true });
    scenario
}

fn forged(files: &str, content: &[u8]) -> String {
    let header =
        format!("{{\"engine\":\"9\",\"arguments\":[\"a.yml\"],\"later\":1,\"files\":{files}}}\n");
    let deflated =
        miniz_oxide::deflate::compress_to_vec_zlib(&[header.as_bytes(), content].concat(), 1);
    format!("#v1.{}", BASE64_URL_SAFE_NO_PAD.encode(deflated))
}

/// Never edit the fixture: people keep such links.
#[test]
fn a_link_of_version_1_opens() {
    let cell = Some(Selected { row: 2, host: "web1".into() });
    let link = Link { scenario: example(), compare: true, cell, engine: "0.1.0".into() };
    assert_eq!(Link::open(include_str!("links/v1.txt")), Ok(link.clone()));
    assert_eq!(Link::open(&link.to_fragment().unwrap()), Ok(link));
}

#[test]
fn a_link_survives_mail() {
    let fragment = Link::new(example()).to_fragment().unwrap();
    let (start, end) = fragment.split_at(70);
    assert_eq!(
        Link::open(&format!("https://example.org/#{start}\r\n{end}).")).unwrap().scenario,
        example()
    );
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let link = format!("#{}", Link::new(example()).to_fragment().unwrap());
    for end in 2..link.len() {
        assert!(Link::open(&link[..end]).unwrap_err().contains("cut off"), "at {end}");
    }
}

#[test]
fn a_changed_link_never_opens_as_something_else() {
    let link = Link::new(example());
    let fragment = link.to_fragment().unwrap();
    for (index, letter) in (0..fragment.len()).zip("Az_é".chars().cycle()) {
        let opened =
            Link::open(&format!("{}{letter}{}", &fragment[..index], &fragment[index + 1..]));
        assert!(opened.is_err() || opened == Ok(link.clone()), "at {index}");
    }
}

#[test]
fn a_link_stays_inside_its_project_and_its_size() {
    assert_eq!(
        Link::open(&forged(r#"[["a/b",1,false]]"#, b"x")).unwrap().other_engine(),
        Some("9")
    );
    for path in ["../a", "/a", "a/../../b", "a//b", "", ".git/config", r"a\\b", r"a\u001b"] {
        let refusal = Link::open(&forged(&format!(r#"[["{path}",0,false]]"#), b"")).unwrap_err();
        assert!(refusal.contains("not allowed"), "{path}: {refusal}");
    }
    let refusal = |files, content: &[u8]| Link::open(&forged(files, content)).unwrap_err();
    assert!(
        refusal(r#"[["a",0,false],["a/b",0,false]]"#, b"").contains("both a file and a folder")
    );
    assert!(refusal(r#"[["a",9,false]]"#, b"x").contains("damaged"));
    assert!(refusal("[]", &vec![0; MAX_BYTES]).contains("at most 16 MiB"));
    assert!(Link::open("#v2.abc").unwrap_err().contains("newer"));
}

#[test]
fn a_zip_comes_back_whole_or_not_at_all() {
    let zip = example().to_zip().unwrap();
    assert_eq!(Scenario::from_zip(&zip), Ok(example()));
    for end in (0..zip.len()).step_by(7) {
        assert!(Scenario::from_zip(&zip[..end]).is_err(), "at {end}");
    }
}

#[test]
fn a_folder_gets_a_command_line() {
    let files = [
        ("repo/.git/HEAD", ""),
        ("repo/a.yml", "a: 1"),
        ("repo/hosts", ""),
        ("repo/web.yml", "- hosts: all"),
    ];
    let imported = Scenario::from_folder(scenario("x", &files).files).unwrap();
    assert_eq!(imported.flags.to_arguments(), ["-i", "hosts", "web.yml"]);
    assert_eq!(Vec::from_iter(imported.files.keys()), ["a.yml", "hosts", "web.yml"]);
}

#[test]
fn a_file_cannot_break_out_of_a_report() {
    let report = scenario("a.yml", &[("a.yml", "```\n# big")])
        .to_markdown("https://example.org/#v1.x", "ok\n");
    assert!(report.contains("````yaml\n```\n# big\n````\n"), "{report}");
    assert!(report.ends_with("```console\n$ ansible-playbook a.yml\nok\n```\n"), "{report}");
}

/// `cargo xtask test` installs the reference.
#[test]
#[allow(clippy::disallowed_methods)]
fn a_zip_runs_under_real_ansible() {
    let reference = format!("{}/.cache/understudy/reference/bin", std::env::var("HOME").unwrap());
    if !std::path::Path::new(&reference).is_dir() {
        assert!(std::env::var_os("CI").is_none(), "CI must run this, and {reference} is missing");
        return eprintln!("A zip is not run under real Ansible: {reference} is missing");
    }
    let files = [
        ("site.yml", "[{hosts: all, gather_facts: false, tasks: [{debug: {var: a}}]}]"),
        ("my'hosts", "web1\n"),
    ];
    let zip = format!("{}/exported.zip", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(
        &zip,
        scenario("-i my'hosts -e a=$b --assume-ok site.yml", &files).to_zip().unwrap(),
    )
    .unwrap();
    let script = r#"PATH=$1:$PATH; rm -rf "$0.d"; python -m zipfile -e "$0" "$0.d" && sh "$0.d/run-playbook.sh" 2>&1"#;
    let output = std::process::Command::new("sh")
        .args(["-c", script, &zip, &reference])
        .env("LANG", "C.UTF-8")
        .output();
    let printed = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(printed.contains(r#""a": "$b""#), "{printed}");
}
