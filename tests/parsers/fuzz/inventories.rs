//! INI and YAML inventories, and host patterns.

use understudy_inventory::Inventory;
use understudy_value::Span;

use super::harness::{Parser, fuzz};
use super::is_accepted;
use crate::{Folder, samples};

const PATTERNS: [&str; 5] = ["web:&db:!w1", "web[0:1],all[-1]", "~(w|d)\\d", "[wd]*", "[::1]:22"];

#[test]
fn files_and_patterns() {
    let file = |name: &'static str| {
        let folder = Folder::new();
        Parser::of_text(name, samples(name), move |text| {
            is_accepted(folder.with(name, text).inventory(name), text)
        })
    };
    let project = Folder::new().with("hosts", "[web]\nw[1:3]\n[db]\nd1\n::1").project().unwrap();
    let patterns = Parser::of_text("host-pattern", PATTERNS, move |pattern| {
        let inventory = Inventory::load(&project, &["hosts"]).unwrap();
        let hosts = inventory.select(&[pattern], Span::of_file("site.yml"));
        assert!(hosts.iter().flatten().all(|host| inventory.contains(host)));
        project.take_warnings();
        is_accepted(hosts, pattern)
    });
    fuzz([file("inventory.ini"), file("inventory.yml"), patterns]);
}
