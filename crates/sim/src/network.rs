//! What a simulated host can reach: its own ports, and the URLs that `simulation.yml` scripts.

use std::time::Duration;

use understudy_system::{HttpAnswer, HttpRequest, HttpResponse, Machine, Network, Result, Url};
use understudy_text::glob;
use understudy_value::{Value, json};

use crate::catalogue::{pairs, text};
use crate::{Host, Session, not_simulated, quoted};

impl Network for Session {
    fn connect(&self, name: &str, port: u16, _: Duration, _: bool) -> Result<Option<Vec<u8>>> {
        let host = self.host();
        let url = format!("tcp://{name}:{port}");
        if let Some(script) = host.script_for(&url) {
            return Ok((!is_refused(script)).then(|| body(script).into()));
        }
        if !host.is_itself(name) {
            return Err(not_simulated(
                format!("whether {name} answers on port {port}"),
                format!("urls:\n  {}: {{}}  # or refused", quoted(&url)),
            ));
        }
        if let Some(id) = host.listener(port) {
            let offer = host.os.catalogue.service(id.trim_end_matches(".service"));
            return Ok(Some(offer.map_or("", |offer| text(offer.data, "banner")).into()));
        }
        let unknown = host
            .running()
            .find(|(_, ports)| ports.is_none())
            .map(|(id, _)| id.trim_end_matches(".service"));
        match unknown.or(host.opaque_package()).filter(|_| !host.is_a_service_port(port)) {
            Some(name) => {
                let remedy = format!("services:\n  {}: {{ ports: [{port}] }}", quoted(name));
                Err(not_simulated(format!("whether {name} listens on port {port}"), remedy))
            }
            None => Ok(None),
        }
    }

    fn fetch(&self, request: &HttpRequest) -> Result<HttpResponse> {
        let url = Url::parse(&request.url);
        if url.scheme == "file" {
            return HttpResponse::of_file(self, url.path);
        }
        let port = url.port.unwrap_or(if url.scheme == "https" { 443 } else { 80 });
        let host = self.host().clone();
        let script = host
            .script_for(&format!("{} {}", request.method, request.url))
            .or(host.script_for(&request.url));
        let is_closed = host.is_itself(url.host)
            && (script.is_none() || host.is_a_service_port(port))
            && self.connect(url.host, port, Duration::ZERO, false)?.is_none();
        match script {
            _ if is_closed || script.is_some_and(is_refused) => {
                Ok(HttpResponse::Failed(HttpResponse::REFUSED.into()))
            }
            Some(script) => self.answer(request, script).map(HttpResponse::Answered),
            None => {
                let remedy =
                    format!("urls:\n  {}: {{ status: 200, body: \"\" }}", quoted(&request.url));
                Err(not_simulated(format!("the URL {}", request.url), remedy))
            }
        }
    }
}

impl Session {
    fn answer(&self, request: &HttpRequest, script: &Value) -> Result<HttpAnswer> {
        let status = script
            .get("status")
            .and_then(Value::as_int)
            .and_then(|it| it.try_into().ok())
            .unwrap_or(200);
        // A scripted answer never changes, so whoever has a copy has the newest.
        let has_copy = request.headers.iter().any(|(name, _)| name == "If-Modified-Since");
        let status = if status == 200 && has_copy { 304 } else { status };
        let body = body(script);
        let mut headers: Vec<(String, String)> = pairs(script.get("headers"))
            .map(|(name, value)| (name.to_ascii_lowercase(), value.to_string()))
            .collect();
        if script.get("json").is_some() {
            headers.push(("content-type".into(), "application/json".into()));
        }
        if status != 304 {
            headers.push(("content-length".into(), body.len().to_string()));
        }
        let sent = if request.method == "HEAD" || status == 304 { "" } else { &body };
        let body_path = self.write_scratch("download", &mut sent.as_bytes(), 0o600)?;
        Ok(HttpAnswer { status, reason: reason(status).into(), headers, body_path })
    }
}

fn is_refused(script: &Value) -> bool {
    script.as_str() == Some("refused")
}

fn body(script: &Value) -> String {
    match script.get("json") {
        Some(data) => json::dump(data, json::Style::default()),
        None => script.get("body").map(Value::to_string).unwrap_or_default(),
    }
}

fn reason(status: u16) -> &'static str {
    match status {
        200 => "OK",
        201 => "Created",
        204 => "No Content",
        301 => "Moved Permanently",
        302 => "Found",
        304 => "Not Modified",
        400 => "Bad Request",
        401 => "Unauthorized",
        403 => "Forbidden",
        404 => "Not Found",
        500 => "Internal Server Error",
        502 => "Bad Gateway",
        503 => "Service Unavailable",
        _ => "",
    }
}

impl Host {
    /// The last entry that matches, so that later ones win.
    fn script_for(&self, url: &str) -> Option<&Value> {
        let matches = |pattern: &str| {
            pattern == url
                || pattern.contains(' ') == url.contains(' ') && glob::matches(pattern, url)
        };
        self.urls
            .iter()
            .rfind(|(pattern, _)| pattern.as_str().is_some_and(matches))
            .map(|(_, script)| script)
    }

    fn is_itself(&self, name: &str) -> bool {
        let ip = self.ip().to_string();
        name.starts_with("127.")
            || ["localhost", "::1", "0.0.0.0", &ip, &self.name, self.hostname(), self.fqdn()]
                .contains(&name)
    }

    /// The address and names on each line of `/etc/hosts`.
    pub(crate) fn hosts_lines(&self) -> impl Iterator<Item = Vec<&str>> {
        let lines = self
            .files
            .text("/etc/hosts")
            .unwrap_or_default()
            .lines()
            .filter_map(|line| line.split('#').next());
        lines
            .map(|line| line.split_whitespace().collect::<Vec<_>>())
            .filter(|words| words.len() > 1)
    }

    pub(crate) fn host_entries(&self, key: Option<&str>) -> Result<Vec<String>> {
        let lines = self.hosts_lines().filter(|words| key.is_none_or(|key| words.contains(&key)));
        let lines = lines.filter_map(|words| {
            words.split_first().map(|(ip, names)| format!("{ip:<15} {}", names.join(" ")))
        });
        match (lines.take(if key.is_some() { 1 } else { usize::MAX }).collect::<Vec<_>>(), key) {
            (lines, Some(key)) if lines.is_empty() => {
                Err(not_simulated(format!("what DNS says of {key}"), ""))
            }
            (lines, _) => Ok(lines),
        }
    }
}
