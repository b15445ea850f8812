//! What the host can reach: ports and URLs.

use std::time::Duration;

use crate::{Errno, Error, Machine, Result};

pub trait Network {
    /// `None` if nothing accepts a connection. With `listen`, what the other end says first.
    fn connect(
        &self,
        host: &str,
        port: u16,
        patience: Duration,
        listen: bool,
    ) -> Result<Option<Vec<u8>>>;

    /// Makes a request that the caller knows to change nothing.
    fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse>;

    /// Makes a request that may change something.
    fn send(&mut self, request: &HttpRequest) -> Result<HttpResponse> {
        self.fetch(request)
    }
}

/// One exchange: redirects are the caller's to follow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HttpRequest {
    pub url: String,
    pub method: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<Vec<u8>>,
    /// How long the server may stay silent.
    pub timeout: Duration,
    pub insecure: bool,
    /// Undo a `Content-Encoding`.
    pub decompress: bool,
    pub no_proxy: bool,
    pub ca_path: Option<String>,
    pub client_cert: Option<String>,
    pub client_key: Option<String>,
    pub unix_socket: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HttpResponse {
    Answered(HttpAnswer),
    /// Why there was no answer.
    Failed(String),
}

impl HttpResponse {
    pub const REFUSED: &str = "[Errno 111] Connection refused";

    /// The answer to a `file:` URL.
    pub fn of_file(machine: &dyn Machine, path: &str) -> Result<Self> {
        let Some(file) = machine.metadata(path, true)? else {
            return Ok(Self::Failed(Error::os(Errno::NotFound, path).to_string()));
        };
        let headers = vec![("content-length".into(), file.size.to_string())];
        Ok(Self::Answered(HttpAnswer { headers, body_path: path.into(), ..HttpAnswer::default() }))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HttpAnswer {
    /// 0 for a scheme that has none, such as `file:`.
    pub status: u16,
    pub reason: String,
    /// Names in lower case.
    pub headers: Vec<(String, String)>,
    /// A scratch file, good until the next request: a download need never cross the connection.
    pub body_path: String,
}

impl HttpAnswer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// The parts of a URL, still percent-encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Url<'a> {
    pub scheme: &'a str,
    /// `user:password`
    pub credentials: Option<&'a str>,
    /// The host and the port, as written.
    pub authority: &'a str,
    pub host: &'a str,
    pub port: Option<u16>,
    pub path: &'a str,
    /// The path and all that follows it.
    pub rest: &'a str,
}

impl<'a> Url<'a> {
    pub fn parse(url: &'a str) -> Self {
        let Some((scheme, rest)) = url.split_once("://") else { return Self::default() };
        let (whole, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (credentials, authority) =
            whole.rsplit_once('@').map_or((None, whole), |(who, at)| (Some(who), at));
        let with_port = authority
            .rsplit_once(':')
            .and_then(|(host, port)| Some((host, Some(port.parse().ok()?))));
        let (host, port) = with_port.unwrap_or((authority, None));
        let path = rest.split(['?', '#']).next().unwrap_or_default();
        Self {
            scheme,
            credentials,
            authority,
            host: host.trim_matches(['[', ']']),
            port,
            path,
            rest,
        }
    }

    /// Where a `Location` header leads from here.
    pub fn join(&self, location: &str) -> String {
        let Self { scheme, authority, path, .. } = self;
        let has_scheme = location
            .split_once(':')
            .is_some_and(|(scheme, _)| scheme.chars().all(|it| it.is_ascii_alphabetic()));
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let url = match location.as_bytes() {
            _ if has_scheme => location.into(),
            [b'/', b'/', ..] => format!("{scheme}:{location}"),
            [b'/', ..] => format!("{scheme}://{authority}{location}"),
            [b'?', ..] => format!("{scheme}://{authority}{path}{location}"),
            _ => format!("{scheme}://{authority}{folder}/{location}"),
        };
        url.replace(' ', "%20")
    }
}
