//! The small formats: `ansible.cfg`, `key=value`, shell words, globs and vaults.

use understudy_project::Settings;
use understudy_text::{glob, key_value, shell, vault};

use super::harness::{Parser, fuzz};
use super::is_accepted;
use crate::{Folder, samples};

const LINES: [&str; 3] = [
    r#"a=1 b="c \" d" e={{ f | g('h i') }} j\=k"#,
    "echo 'a' \\\n b\\u00e9 chdir=[c-d]*",
    r"{% if a %}b=\x41\101\N{DASH}{% endif %} {# c #} creates=[!a]?",
];

#[test]
fn settings_arguments_and_vaults() {
    let folder = Folder::new();
    let settings = Parser::of_text("ansible.cfg", samples("ansible.cfg"), move |text| {
        is_accepted(Settings::load(&*folder.with("ansible.cfg", text).0), text)
    });
    let arguments = Parser::of_text("arguments", LINES, |line| {
        if let Ok(words) = shell::split(line) {
            assert_eq!(shell::split(&shell::join(&words)).unwrap(), words);
        }
        assert!(glob::matches(line, line) || line.contains('['));
        assert_eq!(key_value::parse(line).is_ok(), key_value::parse_command(line).is_ok());
        key_value::parse(line).is_ok()
    });
    let sealed = [Some("dev"), None].map(|id| vault::encrypt(b"text", b"sesame", &[1; 32], id));
    let vaults = Parser::of_text("vault", sealed, |sealed| {
        vault::id(sealed);
        vault::decrypt(sealed, b"sesame").inspect(|plain| assert_eq!(plain, b"text")).is_ok()
    });
    fuzz([settings, arguments, vaults]);
}
