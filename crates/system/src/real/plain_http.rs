//! URLs on a host without curl, such as a minimal Debian: HTTP/1.0 over bash, nc or openssl.

use super::Real;
use super::network::answer;
use crate::{Command, Error, HttpRequest, HttpResponse, Machine, Result, Url};

/// Sends its input, prints the head of the answer and saves the body. Arguments after the fourth
/// are for openssl, and ask for TLS. A watchdog ends the exchange when nothing more arrives.
const EXCHANGE: &str = r#"
host=$1 port=$2 patience=$3 body=$4; shift 4
if [ $# = 0 ]; then proxy=$http_proxy$HTTP_PROXY; else proxy=$https_proxy$HTTPS_PROXY; fi
[ -z "$proxy" ] || exit 127
talk() {
  [ $# = 0 ] || exec openssl s_client -quiet "$@"
  command -v bash >/dev/null || exec nc "$host" "$port"
  exec bash -c 'exec 3<>"/dev/tcp/$1/$2" && cat >&3 && exec cat <&3' - "$host" "$port"
}
exec 3<&0; talk "$@" <&3 >"$body.raw" & talker=$!
(seen=0; while sleep "$patience"; size=$(wc -c <"$body.raw"); [ "$size" -gt "$seen" ]; do seen=$size; done
  kill $talker) >/dev/null 2>&1 3<&- & watchdog=$!
wait $talker; status=$?; kill $watchdog 2>/dev/null
{ while IFS= read -r line && [ ${#line} -gt 1 ]; do printf '%s\n' "$line"; done; cat >"$body"; } <"$body.raw"
rm -f "$body.raw"; exit $status"#;

const KILLED: i32 = 143;
const MISSING: i32 = 127;

impl<M: Machine> Real<M> {
    pub(super) fn without_curl(
        &self,
        request: &HttpRequest,
        body_path: String,
    ) -> Result<HttpResponse> {
        let url = Url::parse(&request.url);
        let needs_curl = || Error::Other("this request needs curl on the host".into());
        if request.unix_socket.is_some()
            || !url.scheme.starts_with("http")
            || url.host.starts_with('-')
        {
            return Err(needs_curl());
        }
        let port = url.port.unwrap_or(if url.scheme == "https" { 443 } else { 80 }).to_string();
        let patience = request.timeout.as_secs().max(1).to_string();
        let fixed =
            ["sh", "-c", EXCHANGE, "sh", url.host, &port, &patience, &body_path].map(String::from);
        let tls =
            if url.scheme == "https" { tls_options(request, url.host, &port) } else { Vec::new() };
        let mut command = Command::tool(self.identity(), fixed.into_iter().chain(tls));
        if request.no_proxy || url.host == "localhost" || url.host.starts_with("127.") {
            let unset = ["http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY"];
            command.environment.extend(unset.map(|name| (name.into(), String::new())));
        }
        let output = self.query(&command.with_stdin(message(request, &url)))?;
        let answer = answer(&output.out(), body_path);
        let is_whole = match answer.header("content-length").and_then(|it| it.parse::<u64>().ok()) {
            _ if request.method == "HEAD" || matches!(answer.status, 204 | 304) => true,
            Some(length) => {
                self.metadata(&answer.body_path, true)?.is_some_and(|it| it.size == length)
            }
            None => output.rc == 0,
        };
        Ok(HttpResponse::Failed(match output.rc {
            _ if answer.status != 0 && is_whole => return Ok(HttpResponse::Answered(answer)),
            MISSING => return Err(needs_curl()),
            KILLED => "timed out".into(),
            _ if output.err().contains("refused") => HttpResponse::REFUSED.into(),
            0 => "the answer was cut short".into(),
            _ => output.err().trim().into(),
        }))
    }
}

fn tls_options(request: &HttpRequest, host: &str, port: &str) -> Vec<String> {
    let address =
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") };
    let identity =
        if host.parse::<std::net::IpAddr>().is_ok() { "-verify_ip" } else { "-verify_hostname" };
    let mut options = vec!["-connect", &address];
    if identity == "-verify_hostname" {
        options.extend(["-servername", host]);
    }
    if !request.insecure {
        options.extend(["-verify_return_error", "-verify_quiet", identity, host]);
    }
    for (option, file) in [
        ("-CAfile", &request.ca_path),
        ("-cert", &request.client_cert),
        ("-key", &request.client_key),
    ] {
        options.extend(file.iter().flat_map(|file| [option, file]));
    }
    options.into_iter().map(Into::into).collect()
}

fn message(request: &HttpRequest, url: &Url) -> Vec<u8> {
    let target = url.rest.split('#').next().unwrap_or_default().replace(' ', "%20");
    let body = request.body.as_deref().unwrap_or_default();
    let mut head =
        format!("{} /{} HTTP/1.0\r\n", request.method, target.strip_prefix('/').unwrap_or(&target));
    let has_body = request.body.is_some() || !matches!(request.method.as_str(), "GET" | "HEAD");
    let usual = [
        ("Host", Some(url.authority.to_owned())),
        ("Content-Length", has_body.then(|| body.len().to_string())),
        ("Content-Type", request.body.as_ref().map(|_| "application/x-www-form-urlencoded".into())),
    ];
    for (name, value) in usual {
        if let Some(value) = value
            .filter(|_| !request.headers.iter().any(|(given, _)| given.eq_ignore_ascii_case(name)))
        {
            head += &format!("{name}: {value}\r\n");
        }
    }
    head.extend(request.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
    [head.as_bytes(), b"\r\n", body].concat()
}
