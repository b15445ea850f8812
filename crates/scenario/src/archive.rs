//! A scenario as a zip that real Ansible runs, and a zip or a folder as a scenario.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};
use understudy_text::{path, shell};
use understudy_value::{FileName, yaml};

use crate::safety::{self, MAX_BYTES, MAX_FILES};
use crate::{File, Flags, Scenario};

const SCRIPT: &str = "run-playbook.sh";
const SCRIPT_START: &str = "#!/bin/sh\n\
    # Runs the playbook with real Ansible, on the real hosts that the inventory names.\n\
    cd \"$(dirname \"$0\")\" && exec ansible-playbook \"$@\" ";

const PLAYBOOKS: [&str; 6] =
    ["site.yml", "site.yaml", "playbook.yml", "playbook.yaml", "main.yml", "main.yaml"];
const INVENTORIES: [&str; 8] = [
    "inventory.ini",
    "inventory.yml",
    "inventory.yaml",
    "inventory",
    "hosts.ini",
    "hosts.yml",
    "hosts.yaml",
    "hosts",
];
const CLUTTER: [&str; 3] = [".git", "__MACOSX", ".DS_Store"];

impl Scenario {
    /// The files, and a script with the command line.
    pub fn to_zip(&self) -> Result<Vec<u8>, String> {
        let mut files = self.files.clone();
        let script = format!("{SCRIPT_START}{}\n", shell::join(self.real_flags().to_arguments()));
        files.entry(SCRIPT.to_owned()).or_insert(File { content: script.into(), executable: true });
        safety::check(&files)?;
        write_zip(&files).map_err(|error| error.to_string())
    }

    /// The flags that `ansible-playbook` knows.
    pub fn real_flags(&self) -> Flags {
        Flags { simulation: None, assume_ok: false, ..self.flags.clone() }
    }

    pub fn from_zip(bytes: &[u8]) -> Result<Self, String> {
        Self::from_folder(read_zip(bytes)?)
    }

    /// Drops a folder that holds everything, and finds the playbook and the inventory.
    pub fn from_folder(mut files: BTreeMap<String, File>) -> Result<Self, String> {
        files.retain(|path, _| !is_clutter(path));
        safety::check(&files)?;
        while let Some(top) =
            files.keys().next().and_then(|path| path.split_inclusive('/').next()).map(str::to_owned)
            && top.ends_with('/')
            && files.keys().all(|path| path.starts_with(&top))
        {
            files = files
                .into_iter()
                .map(|(mut path, file)| (path.split_off(top.len()), file))
                .collect();
        }
        let mut scenario = Self { files, ..Self::default() };
        match scenario.exported_flags() {
            Some(flags) => {
                scenario.flags = flags;
                scenario.files.remove(SCRIPT);
            }
            None => scenario.guess_flags()?,
        }
        Ok(scenario)
    }

    fn exported_flags(&self) -> Option<Flags> {
        Flags::from_arguments(shell::split(self.text(SCRIPT)?.strip_prefix(SCRIPT_START)?).ok()?)
            .ok()
    }

    fn guess_flags(&mut self) -> Result<(), String> {
        let mut candidates: Vec<_> =
            self.files.keys().filter(|it| it.ends_with(".yml") || it.ends_with(".yaml")).collect();
        let rank = |name: &str| PLAYBOOKS.iter().position(|usual| *usual == path::basename(name));
        candidates
            .sort_by_key(|name| (name.matches('/').count(), rank(name).unwrap_or(usize::MAX)));
        // A playbook that does not load is still the one to open.
        let is_chosen = |name: &&&String| candidates.len() == 1 || self.is_playbook(name);
        let playbook = candidates.iter().find(is_chosen).or(candidates.first());
        let playbook =
            playbook.ok_or("there is no playbook here: no file ends in .yml or .yaml")?.to_string();
        let mut nearby = [path::dirname(&playbook), ""]
            .into_iter()
            .flat_map(|it| INVENTORIES.map(|name| path::join(it, name)));
        let present = nearby.find(|it| self.files_under(it).next().is_some());
        self.flags.inventories =
            Vec::from_iter(present.filter(|_| self.inventory_sources().is_empty()));
        self.flags.playbooks = vec![playbook.clone()];
        Ok(())
    }

    fn is_playbook(&self, name: &str) -> bool {
        let plays =
            self.text(name).and_then(|text| yaml::parse(text, FileName::default(), false).ok());
        plays.as_ref().is_some_and(understudy_playbook::is_playbook)
    }
}

fn is_clutter(path: &str) -> bool {
    path.split('/').any(|name| CLUTTER.contains(&name))
}

fn write_zip(files: &BTreeMap<String, File>) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (path, file) in files {
        let builder = archive.new_file(path.as_str()).unix_permissions(if file.executable {
            0o755
        } else {
            0o644
        });
        let (mut entry, config) = builder.compression_method(CompressionMethod::DEFLATE).start()?;
        let mut checked = config.wrap(io::sink());
        checked.write_all(&file.content)?;
        entry.write_all(&miniz_oxide::deflate::compress_to_vec(&file.content, 6))?;
        entry.finish(checked.finish()?.1)?;
    }
    archive.finish()
}

fn read_zip(bytes: &[u8]) -> Result<BTreeMap<String, File>, String> {
    let unreadable = |error: rawzip::Error| format!("this zip cannot be read: {error}");
    let archive = ZipArchive::from_slice(bytes).map_err(unreadable)?;
    let (mut files, mut room) = (BTreeMap::new(), MAX_BYTES);
    let mut entries = archive.entries();
    while let Some(record) = entries.next_entry().map_err(unreadable)? {
        let name = String::from_utf8_lossy(record.file_path().as_bytes())
            .trim_start_matches("./")
            .to_owned();
        if record.is_dir() || is_clutter(&name) {
            continue;
        }
        let refusal = |why: &str| format!("'{}' in this zip {why}", name.escape_debug());
        if files.len() >= MAX_FILES || record.uncompressed_size_hint() > room as u64 {
            return Err(safety::too_large());
        }
        let data = archive.get_entry(record.wayfinder()).map_err(unreadable)?.data();
        let content = match record.compression_method() {
            _ if record.mode().is_symlink() => {
                return Err(refusal("is a link: put the file itself there"));
            }
            CompressionMethod::STORE => data.get(..data.len().min(room)).map(<[u8]>::to_vec),
            CompressionMethod::DEFLATE => {
                miniz_oxide::inflate::decompress_to_vec_with_limit(data, room).ok()
            }
            _ => return Err(refusal("is compressed with something other than deflate")),
        };
        let content = content
            .filter(|it| rawzip::crc32(it) == record.crc32())
            .ok_or_else(|| refusal("is damaged or encrypted"))?;
        room -= content.len();
        files.insert(name, File { content, executable: record.mode().permissions() & 0o100 != 0 });
    }
    Ok(files)
}
