//! Ports through bash or nc, and URLs through curl.
//!
//! A request reaches curl as a configuration file, so that no secret is on a command line.

use std::time::Duration;

use super::{Real, found};
use crate::{Command, Error, HttpAnswer, HttpRequest, HttpResponse, Machine, Network, Result, Url};

/// Prints a dot once connected, so that a silent server can be told from none.
const CONNECT: &str = r#"
if command -v bash >/dev/null; then
  exec bash -c 'exec 3<>"/dev/tcp/$1/$2" && printf . && if [ -n "$3" ]; then exec cat <&3; fi' - "$@"
fi
command -v nc >/dev/null || exit 127
nc -z "$1" "$2" || nc -w 1 "$1" "$2" </dev/null >/dev/null || exit
printf . && if [ -n "$3" ]; then sleep 2 | nc "$1" "$2"; fi"#;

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
        if Url::parse(&request.url).scheme == "file" {
            return HttpResponse::of_file(self, Url::parse(&request.url).path);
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
                7 => HttpResponse::Failed(HttpResponse::REFUSED.into()),
                28 => HttpResponse::Failed("timed out".into()),
                _ => HttpResponse::Failed(output.err().trim().to_owned()),
            });
        }
        self.without_curl(request, body_path)
    }
}

fn curl_config(request: &HttpRequest, body_path: &str, upload: Option<&str>) -> String {
    let mut config = String::from("silent\nshow-error\ngloboff\nspeed-limit = 1\n");
    config += if request.insecure { "insecure\n" } else { "" };
    config += if request.decompress { "compressed\n" } else { "" };
    config += if request.method == "HEAD" { "head\n" } else { "" };
    let seconds = request.timeout.as_secs().max(1).to_string();
    let upload = upload.map(|path| format!("@{path}"));
    let headers: Vec<String> =
        request.headers.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    let settings = [
        ("url", Some(request.url.as_str())),
        ("proto", Some("=http,https,ftp")),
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

/// The last response in a dump of headers: a proxy's or a `100 Continue` may come before it.
pub(super) fn answer(dump: &str, body_path: String) -> HttpAnswer {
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
