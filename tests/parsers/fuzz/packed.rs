//! The binary formats: links, zips and what an agent sends.

use std::io::{self, Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::{deflate, inflate};
use understudy_modules::{Reply, Transfer};
use understudy_scenario::{Flags, Link, Scenario};
use understudy_value::{FileName, yaml};

use super::harness::{Parser, fuzz};

const RESULT: &str =
    "{changed: true, rc: -1, big: 99999999999999999999, at: 2026-01-01 10:00:00+01:00,
    day: 2026-01-01, deep: [[{a: 1.5}, null]], bytes: !!binary AAEC, msg: é}";

#[test]
fn links_zips_and_replies() {
    let fragment = Link::new(scenario()).to_fragment().unwrap();
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(&fragment["v1.".len()..]).unwrap();
    let content = inflate::decompress_to_vec_zlib(&deflated).unwrap();
    // Damage to a link seldom gets past its checksum, so its content is damaged too.
    let links = Parser::of_bytes("link", [fragment.into_bytes(), content], |bytes| {
        let packed = BASE64_URL_SAFE_NO_PAD.encode(deflate::compress_to_vec_zlib(bytes, 0));
        let opened = Link::open(&String::from_utf8_lossy(bytes));
        let Ok(link) = opened.or_else(|_| Link::open(&format!("v1.{packed}"))) else {
            return false;
        };
        assert_inside(&link.scenario);
        true
    });
    let zips = Parser::of_bytes("zip", [scenario().to_zip().unwrap()], |bytes| {
        Scenario::from_zip(bytes).inspect(assert_inside).is_ok()
    });
    let replies = Parser::of_bytes("wire", conversations(), |bytes| {
        let receive = |said: &[u8]| understudy_agent::receive_reply(&mut Agent(said), &Agent(&[]));
        let reply = receive(bytes).or_else(|_| receive(&frame(bytes)));
        reply.map(|reply| understudy_value::Value::from(reply.result).repr()).is_ok()
    });
    fuzz([links, zips, replies]);
}

fn scenario() -> Scenario {
    let files = [("site.yml", "- hosts: all\n"), ("hosts", "a\n"), ("roles/é/tasks/main.yml", "")];
    let arguments = "-i hosts site.yml --check -vv -e a=1 --tags=b -f 5 --limit a";
    Scenario {
        files: files.into_iter().map(|(name, text)| (name.to_owned(), text.into())).collect(),
        flags: Flags::from_arguments(arguments.split(' ').map(str::to_owned)).unwrap(),
    }
}

fn assert_inside(scenario: &Scenario) {
    let mut names = scenario.files.keys().flat_map(|path| path.split('/'));
    assert!(names.all(|name| !matches!(name, "" | "..")));
}

/// A bare reply, and one that follows a request for a file and the delivery of another.
fn conversations() -> [Vec<u8>; 2] {
    let result = yaml::parse(RESULT, FileName::default(), false).unwrap().into_map().unwrap();
    let reply = postcard::to_allocvec(&(0_u8, Reply { result, ..Reply::default() })).unwrap();
    let frames: [&[u8]; 6] = [b"\x01\x01a", b"\x02", b"content", b"", b"\0", &reply];
    [frames.map(frame).concat(), reply]
}

fn frame(payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32).to_le_bytes(), payload].concat()
}

/// Says these bytes, and ignores what it is told.
struct Agent<'a>(&'a [u8]);

impl Read for Agent<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Agent<'_> {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        Ok(buffer.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Transfer for Agent<'_> {
    fn open(&self, _: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.0))
    }

    fn deliver(&self, content: &mut dyn Read) -> io::Result<()> {
        io::copy(content, &mut io::sink()).map(drop)
    }
}
