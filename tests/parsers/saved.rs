//! Files saved on Windows, or with stray blank lines, mean what the clean ones do.

use understudy_project::Settings;
use understudy_text::vault;
use understudy_value::{FileName, yaml};

use crate::{Folder, samples};

fn as_saved(text: &str) -> [String; 3] {
    [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), format!("\n  \n{text}")]
}

#[test]
fn yaml_files() {
    let read =
        |text: &str| yaml::parse(text, FileName::new("a.yml"), true).ok().map(|value| value.repr());
    for text in samples(".yml").into_iter().chain(samples(".json")) {
        as_saved(text).iter().for_each(|saved| assert_eq!(read(saved), read(text), "{saved}"));
    }
}

#[test]
fn inventories() {
    let folder = Folder::new();
    for name in ["inventory.ini", "inventory.yml"] {
        let read = |text: &str| folder.with(name, text).inventory(name).ok();
        for text in samples(name) {
            as_saved(text).iter().for_each(|saved| assert_eq!(read(saved), read(text), "{saved}"));
            assert_eq!(read(&text.replace('\n', "\r")), read(text), "{text}");
            assert_eq!(read(text.trim_end()), read(text), "{text}");
        }
    }
}

#[test]
fn settings() {
    let folder = Folder::new();
    let read = |text: &str| {
        Settings::load(&*folder.with("ansible.cfg", text).0).ok().map(|it| format!("{it:?}"))
    };
    for text in samples("ansible.cfg") {
        as_saved(text).iter().for_each(|saved| assert_eq!(read(saved), read(text), "{saved}"));
    }
}

#[test]
fn vaults_and_their_passwords() {
    let sealed = vault::encrypt("name: Zoë".as_bytes(), b"sesame", &[1; 32], None);
    let folder = Folder::new();
    folder.with("ansible.cfg", "[defaults]\nvault_password_file = key");
    for (key, sealed) in as_saved("sesame\n").iter().zip(&as_saved(&sealed)[..2]) {
        let project = folder.with("key", key).with("vault.yml", sealed).project().unwrap();
        assert_eq!(project.load_map("vault.yml").unwrap().text("name"), Some("Zoë"));
    }
}
