//! What `get_url` and `uri` share: credentials, redirects, and the wording of an answer.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use understudy_system::{HttpAnswer, HttpRequest, HttpResponse, Metadata, Result, Url};
use understudy_text::path;

use crate::framework::*;

pub(super) const PARAMETERS: &[Parameter] = &[
    text("url", "The URL").required(),
    dict("headers", "Headers to send"),
    text("url_password", "The password for basic authentication").aliases(&["password"]).secret(),
    flag("force_basic_auth", "Send the password without waiting to be asked").default("false"),
    flag("use_netrc", "Take credentials from `~/.netrc` if none are given").default("true"),
    flag("force", "Fetch it even if `dest` seems up to date").default("false"),
    flag("validate_certs", "Check the server's certificate").default("true"),
    path("client_cert", "A certificate to present, in PEM"),
    path("client_key", "Its key, if it is in a file of its own"),
    flag("use_proxy", "Follow the proxy variables in the environment").default("true"),
    text("http_agent", "The User-Agent header").default("ansible-httpget"),
    list("unredirected_headers", "Headers to drop on following a redirect"),
    flag("decompress", "Undo any compression of the answer, if the host has curl").default("true"),
    list("ciphers", "The TLS ciphers to offer").unimplemented(),
    flag("use_gssapi", "Authenticate with Kerberos").default("false").unimplemented(),
];

const MAX_REDIRECTS: usize = 10;

/// A request as the task describes it, which may take several exchanges.
pub(super) struct Exchange {
    pub request: HttpRequest,
    /// Kept back until the server asks.
    authorization: Option<String>,
    unredirected: Vec<String>,
    /// `follow_redirects`
    follows: String,
}

impl Exchange {
    pub(super) fn new(args: &Args, host: &Host, written: &str) -> Outcome<Self> {
        let url = Url::parse(written);
        if !matches!(url.scheme, "http" | "https" | "ftp" | "file") {
            return Err(Failure::new(format!("unknown url type: '{written}'"))
                .with("status", -1)
                .with("url", written));
        }
        let given = args.get("headers").and_then(Value::as_map).into_iter().flatten();
        let mut request = HttpRequest {
            url: match url.scheme {
                "ftp" => written.into(),
                "file" => format!("file://{}{}", url.authority, unquote(url.rest)),
                _ => format!("{}://{}{}", url.scheme, url.authority, url.rest),
            },
            decompress: args.flag("decompress") != Some(false),
            method: "GET".into(),
            headers: given.map(|(name, value)| (name.to_string(), value.to_string())).collect(),
            body: None,
            timeout: Duration::from_secs(args.int("timeout").unwrap_or(10).unsigned_abs()),
            insecure: args.flag("validate_certs") == Some(false),
            no_proxy: args.flag("use_proxy") == Some(false),
            ca_path: args.filled("ca_path").map(Into::into),
            client_cert: args.filled("client_cert").map(Into::into),
            client_key: args.filled("client_key").map(Into::into),
            unix_socket: args.filled("unix_socket").map(Into::into),
        };
        offer(&mut request, "User-Agent", args.text("http_agent").unwrap_or("ansible-httpget"));
        offer(&mut request, "Accept-Encoding", "identity");
        let named =
            args.filled("url_username").map(|user| format!("{user}:{}", args.str("url_password")));
        let named = named.or(url.credentials.map(unquote));
        let eager = args.is("force_basic_auth") || named.is_none();
        let credentials = named
            .or_else(|| netrc(host, url.host).filter(|_| args.flag("use_netrc") != Some(false)));
        let mut authorization =
            credentials.map(|pair| format!("Basic {}", BASE64_STANDARD.encode(pair)));
        if let Some(value) = authorization.take_if(|_| eager) {
            offer(&mut request, "Authorization", &value);
        }
        let unredirected =
            args.texts("unredirected_headers").iter().map(|it| it.to_ascii_lowercase()).collect();
        Ok(Self {
            request,
            authorization,
            unredirected,
            follows: args.text("follow_redirects").unwrap_or("all").into(),
        })
    }

    /// Asks for the content only if it is newer than this file.
    pub(super) fn unless_older_than(&mut self, file: &Metadata) {
        if let Some(time) = chrono::DateTime::from_timestamp(file.modified as i64, 0) {
            offer(
                &mut self.request,
                "If-Modified-Since",
                &time.format("%a, %d %b %Y %H:%M:%S GMT").to_string(),
            );
        }
    }

    /// Afterwards `request.url` is where the answer came from.
    pub(super) fn perform(
        &mut self,
        mut send: impl FnMut(&HttpRequest) -> Result<HttpResponse>,
    ) -> Result<HttpResponse> {
        for _ in 0..=MAX_REDIRECTS {
            let response = send(&self.request)?;
            let HttpResponse::Answered(answer) = &response else { return Ok(response) };
            // A server that asks for another scheme must not be sent the password in the clear.
            let mut challenges =
                answer.headers.iter().filter(|(name, _)| name == "www-authenticate");
            let takes_basic = challenges.any(|it| it.1.to_lowercase().contains("basic"));
            if let Some(value) = self.authorization.take_if(|_| answer.status == 401 && takes_basic)
            {
                offer(&mut self.request, "Authorization", &value);
            } else if !self.follow(answer) {
                return Ok(response);
            }
        }
        Ok(HttpResponse::Failed("too many redirects".into()))
    }

    /// The scratch file that holds a good answer.
    pub(super) fn into_file(mut self, host: &Host) -> Outcome<String> {
        match self.perform(|request| host.system().fetch(request))? {
            HttpResponse::Answered(answer) if is_success(&answer) => Ok(answer.body_path),
            response => fail!("Failure downloading {}, {}", self.request.url, message(&response)),
        }
    }

    fn follow(&mut self, answer: &HttpAnswer) -> bool {
        let is_safe = matches!(self.request.method.as_str(), "GET" | "HEAD");
        let allowed = match self.follows.as_str() {
            "no" | "none" => false,
            "safe" => is_safe,
            _ => true,
        };
        let location = answer
            .header("location")
            .filter(|_| allowed && matches!(answer.status, 301..=303 | 307 | 308));
        let Some(next) = location.map(|location| Url::parse(&self.request.url).join(location))
        else {
            return false;
        };
        let (from, to) = (Url::parse(&self.request.url), Url::parse(&next));
        if !matches!(to.scheme, "http" | "https" | "ftp") {
            return false;
        }
        // A password goes only where the playbook sent it.
        let is_elsewhere = from.host != to.host || from.scheme == "https" && to.scheme != "https";
        if is_elsewhere {
            self.authorization = None;
            self.unredirected.extend(["authorization".into(), "cookie".into(), "host".into()]);
        }
        if answer.status <= 303 && !is_safe {
            (self.request.method, self.request.body) = ("GET".into(), None);
            self.unredirected.push("content-type".into());
        }
        self.request
            .headers
            .retain(|(name, _)| !self.unredirected.contains(&name.to_ascii_lowercase()));
        self.request.url = next;
        true
    }
}

/// Adds a header unless the task has set it.
pub(super) fn offer(request: &mut HttpRequest, name: &str, value: &str) {
    if !request.headers.iter().any(|(known, _)| known.eq_ignore_ascii_case(name)) {
        request.headers.push((name.into(), value.into()));
    }
}

fn unquote(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into()
}

/// `login:password` for a machine.
fn netrc(host: &Host, machine: &str) -> Option<String> {
    let text = host.system().read(&host.expand(host.env("NETRC").unwrap_or("~/.netrc"))).ok()?;
    let text = String::from_utf8_lossy(&text);
    let words: Vec<&str> = text.split_whitespace().collect();
    let start = words.windows(2).position(|pair| pair == ["machine", machine])?;
    let entry = words
        .get(start + 2..)?
        .chunks(2)
        .take_while(|pair| !matches!(pair[0], "machine" | "default"));
    let field = |name| entry.clone().find(|pair| pair[0] == name).and_then(|pair| pair.get(1));
    Some(format!("{}:{}", field("login")?, field("password")?))
}

pub(super) fn is_success(answer: &HttpAnswer) -> bool {
    answer.status < 300
}

pub(super) fn message(response: &HttpResponse) -> String {
    match response {
        HttpResponse::Failed(why) if why == "timed out" => format!("Connection failure: {why}"),
        HttpResponse::Failed(why) => format!("Request failed: <urlopen error {why}>"),
        HttpResponse::Answered(it) if is_success(it) => {
            format!("OK ({} bytes)", it.header("content-length").unwrap_or("unknown"))
        }
        HttpResponse::Answered(it) => format!("HTTP Error {}: {}", it.status, it.reason),
    }
}

/// The name to save an answer under, in a folder. The server cannot choose another folder.
pub(super) fn file_name(answer: &HttpAnswer, url: &str) -> String {
    let suggested = answer
        .header("content-disposition")
        .and_then(|text| text.split_once("filename=")?.1.split(';').next());
    let name =
        path::basename(suggested.map_or(Url::parse(url).path, |name| name.trim_matches('"')));
    if matches!(name, "" | "." | "..") { "index.html" } else { name }.into()
}

pub(crate) fn download(host: &Host, url: &str, validate_certs: bool) -> Outcome<Vec<u8>> {
    Ok(host.system().read(&download_file(host, url, validate_certs)?)?)
}

/// The path of a scratch file with a URL's content, good until the next download.
pub(crate) fn download_file(host: &Host, url: &str, validate_certs: bool) -> Outcome<String> {
    let args = Args { values: map! { "validate_certs" => validate_certs }, ..Args::default() };
    Exchange::new(&args, host, url)?.into_file(host)
}
