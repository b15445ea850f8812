//! The built playground, served on loopback.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::{env, fs, io, thread};

use tiny_http::{Header, Request, Response, Server};

use crate::failure::Failure;

const INDEX: &str = "index.html";
/// From the binary's folder: where a release archive keeps the site, and where a checkout does.
const PLACES: [&str; 2] = ["site", "../../dist"];

/// Every file is read at the start, so no request ever names a path on disk.
pub(crate) struct Site {
    server: Server,
    files: HashMap<String, Vec<u8>>,
}

impl Site {
    pub(crate) fn open(folder: Option<PathBuf>, port: u16) -> Result<Self, Failure> {
        let candidates = match folder {
            Some(folder) => vec![folder],
            None => {
                let binary = env::current_exe()?.canonicalize()?;
                PLACES.map(|place| binary.with_file_name(place)).into()
            }
        };
        let folder = candidates.iter().find(|folder| folder.join(INDEX).is_file()).ok_or_else(|| {
            Failure::new(format!(
                "there is no playground in '{}': use a release archive, or run `cargo xtask build` \
                 in the checkout and name its dist folder with --site",
                candidates[0].display()
            ))
        })?;
        let mut files = HashMap::new();
        read_folder(folder, "", &mut files)?;
        let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Failure::new(format!(
                "cannot listen on port {port} ({error}): choose another with --port"
            ))
        })?;
        Ok(Self { server, files })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://{}/", self.server.server_addr())
    }

    /// Until the process is ended.
    pub(crate) fn serve(&self) {
        thread::scope(|scope| {
            for request in self.server.incoming_requests() {
                // A browser that hangs up is no reason to stop.
                scope.spawn(|| self.answer(request).ok());
            }
        });
    }

    fn answer(&self, request: Request) -> io::Result<()> {
        let path = request.url().split('?').next().unwrap_or_default();
        let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or(INDEX);
        let Some(content) = self.files.get(name) else {
            return request.respond(Response::empty(404));
        };
        let header = Header::from_bytes("Content-Type", media_type(name));
        let headers = header.into_iter().collect();
        request.respond(Response::new(200.into(), headers, &content[..], Some(content.len()), None))
    }
}

fn read_folder(
    folder: &Path,
    prefix: &str,
    files: &mut HashMap<String, Vec<u8>>,
) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(())
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    }
}
