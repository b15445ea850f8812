//! Ports through bash or nc, and URLs through curl or wget.
//!
//! A request reaches those programs as a configuration file, so that no secret is on a command line.

use std::time::Duration;

use super::{Real, found};
use crate::{Command, Error, HttpAnswer, HttpRequest, HttpResponse, Machine, Network, Result};

/// Prints a dot once connected, so that a silent server can be told from none.
const CONNECT: &str = r#"
if command -v bash >/dev/null; then
  exec bash -c 'exec 3<>"/dev/tcp/$1/$2" && printf . && if [ -n "$3" ]; then exec cat <&3; fi' - "$@"
fi
command -v nc >/dev/null || exit 127
nc -z "$1" "$2" && printf . && if [ -n "$3" ]; then exec nc "$1" "$2"; fi"#;

/// How long a server that keeps the connection open is listened to.
const GREETING: Duration = Duration::from_millis(500);

impl<M: Machine> Network for Real<M> {
    fn connect(
        &self,
        host: &str,
        port: u16,
        patience: Duration,
        listen: bool,
    ) -> Result<Option<Vec<u8>>> {
        let attempt = |listen: &str, timeout| {
            let command =
                Command::new(["sh", "-c", CONNECT, "sh", host, &port.to_string(), listen]);
            let output = self.query(&Command { timeout: Some(timeout), ..command })?;
            if output.rc == 127 {
                return Err(Error::Other("trying a port needs bash or nc on the host".into()));
            }
            Ok(output.stdout.strip_prefix(b".").map(<[u8]>::to_vec))
        };
        let started = self.now();
        match attempt("", patience)? {
            Some(_) if listen => {
                attempt("yes", GREETING + 3 * (self.now() - started).to_std().unwrap_or_default())
            }
            answer => Ok(answer),
        }
    }

    fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse> {
        let texts = request.headers.iter().flat_map(|(name, value)| [name, value]);
        if texts.chain([&request.url, &request.method]).any(|it| it.contains(['\r', '\n', '\0'])) {
            return Err(Error::Other("a URL or a header cannot hold a line break".into()));
        }
        let body_path = self.write_scratch("download", &mut &b""[..], 0o600)?;
        let upload =
            request.body.as_ref().map(|it| self.write_scratch("upload", &mut &it[..], 0o600));
        let upload = upload.transpose()?;
        let curl = Command::tool(self.identity(), ["curl", "-q", "-K", "-"]);
        let config = curl_config(request, &body_path, upload.as_deref());
        if let Some(output) = found(self.query(&curl.with_stdin(config)))? {
            return Ok(match output.rc {
                0 => HttpResponse::Answered(answer(&output.out(), body_path)),
                7 => HttpResponse::Failed("[Errno 111] Connection refused".into()),
                28 => HttpResponse::Failed("timed out".into()),
                _ => HttpResponse::Failed(output.err().trim().to_owned()),
            });
        }
        self.with_wget(request, body_path, upload.as_deref())
    }
}

fn curl_config(request: &HttpRequest, body_path: &str, upload: Option<&str>) -> String {
    let mut config = String::from("silent\nshow-error\ngloboff\nspeed-limit = 1\n");
    config += if request.insecure { "insecure\n" } else { "" };
    config += if request.method == "HEAD" { "head\n" } else { "" };
    let seconds = request.timeout.as_secs().max(1).to_string();
    let upload = upload.map(|path| format!("@{path}"));
    let headers: Vec<String> =
        request.headers.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    let settings = [
        ("url", Some(request.url.as_str())),
        ("proto", Some("=http,https,ftp,file")),
        (
            "request",
            Some(request.method.as_str())
                .filter(|it| !matches!(*it, "GET" | "HEAD") || upload.is_some()),
        ),
        ("output", Some(body_path)),
        ("dump-header", Some("-")),
        ("connect-timeout", Some(&seconds)),
        ("speed-time", Some(&seconds)),
        ("data-binary", upload.as_deref()),
        ("noproxy", request.no_proxy.then_some("*")),
        ("cacert", request.ca_path.as_deref()),
        ("cert", request.client_cert.as_deref()),
        ("key", request.client_key.as_deref()),
        ("unix-socket", request.unix_socket.as_deref()),
    ];
    for (name, value) in
        settings.into_iter().chain(headers.iter().map(|it| ("header", Some(it.as_str()))))
    {
        if let Some(value) = value {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            config += &format!("{name} = \"{value}\"\n");
        }
    }
    config
}

impl<M: Machine> Real<M> {
    fn with_wget(
        &self,
        request: &HttpRequest,
        body_path: String,
        upload: Option<&str>,
    ) -> Result<HttpResponse> {
        let needs_curl = |what| Error::Other(format!("{what} needs curl on the host"));
        if request.unix_socket.is_some() {
            return Err(needs_curl("unix_socket"));
        }
        let headers =
            request.headers.iter().map(|(name, value)| format!("header = {name}: {value}\n"));
        let config =
            self.write_scratch("wgetrc", &mut headers.collect::<String>().as_bytes(), 0o600)?;
        let fixed = [
            "wget",
            "-nv",
            "-S",
            "-t1",
            "--max-redirect=0",
            "--content-on-error",
            "--no-hsts",
            "-i-",
        ];
        let mut argv = Vec::from(fixed.map(String::from));
        let options = [
            ("config", Some(config.as_str())),
            ("output-document", Some(&body_path)),
            ("method", Some(&request.method)),
            ("timeout", Some(&request.timeout.as_secs().max(1).to_string())),
            ("body-file", upload),
            ("check-certificate", request.insecure.then_some("off")),
            ("proxy", request.no_proxy.then_some("off")),
            ("ca-certificate", request.ca_path.as_deref()),
            ("certificate", request.client_cert.as_deref()),
            ("private-key", request.client_key.as_deref()),
        ]
        .map(|(name, value)| Some(format!("--{name}={}", value?)));
        argv.extend(options.into_iter().flatten());
        let command = Command::tool(self.identity(), argv).with_stdin(request.url.as_str());
        let output = found(self.query(&command))?.filter(|it| !it.err().contains("BusyBox"));
        let output = output.ok_or_else(|| needs_curl("without GNU wget, fetching a URL"))?;
        let log = output.err();
        let headers: Vec<&str> = log.lines().filter_map(|line| line.strip_prefix("  ")).collect();
        // 6 and 8 stand for the server's own refusals.
        Ok(match output.rc {
            0 | 6 | 8 => HttpResponse::Answered(answer(&headers.join("\n"), body_path)),
            _ => HttpResponse::Failed(log.lines().last().unwrap_or("network failure").to_owned()),
        })
    }
}

/// The last response in a dump of headers: a proxy's or a `100 Continue` may come before it.
fn answer(dump: &str, body_path: String) -> HttpAnswer {
    let mut answer = HttpAnswer { body_path, ..HttpAnswer::default() };
    for line in dump.lines() {
        if line.starts_with("HTTP/") {
            let mut words = line.splitn(3, ' ').skip(1);
            answer.status = words.next().and_then(|it| it.parse().ok()).unwrap_or_default();
            answer.reason = words.next().unwrap_or_default().trim().to_owned();
            answer.headers.clear();
        } else if let Some((name, value)) = line.split_once(':') {
            answer.headers.push((name.to_ascii_lowercase(), value.trim().to_owned()));
        }
    }
    answer
}
