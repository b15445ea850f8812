//! `curl` and `wget`, on the scripted URLs.

use understudy_system::{HttpAnswer, HttpRequest, HttpResponse, Machine, Network, Result, Url};
use understudy_text::path;

use crate::Process;
use crate::programs::Table;

pub(super) const PROGRAMS: Table = &[("curl", curl), ("wget", wget)];

const MAX_REDIRECTS: usize = 20;

/// `None` if nothing answers.
fn request(p: &Process, method: &str, url: &str, follows: bool) -> Result<Option<HttpAnswer>> {
    let url = if url.contains("://") { url.into() } else { format!("http://{url}") };
    let mut request = HttpRequest { url, method: method.into(), ..HttpRequest::default() };
    for _ in 0..MAX_REDIRECTS {
        let HttpResponse::Answered(answer) = p.session.fetch(&request)? else { break };
        match answer.header("location").filter(|_| follows && (300..400).contains(&answer.status)) {
            Some(location) => request.url = Url::parse(&request.url).join(location),
            None => return Ok(Some(answer)),
        }
    }
    Ok(None)
}

fn deliver(p: &mut Process, answer: &HttpAnswer, file: &str) -> Result<()> {
    let body = p.session.read(&answer.body_path)?;
    match file {
        "-" => p.print(body),
        _ => p.write_file(file, &body, false)?,
    }
    Ok(())
}

fn curl(p: &mut Process) -> Result<i32> {
    let options = p.options(
        "s|silent S|show-error f|fail L|location k|insecure I|head O|remote-name o|output= X|request= H|header= \
         d|data|data-binary|data-raw= u|user= A|user-agent= w|write-out= m|max-time= connect-timeout= retry= proto= tlsv1.2 4 compressed",
    )?;
    let [url] = &options.operands[..] else { return p.beyond() };
    let usual = if options.has("I") {
        "HEAD"
    } else if options.has("d") {
        "POST"
    } else {
        "GET"
    };
    let answer = request(p, options.value("X").unwrap_or(usual), url, options.has("L"))?;
    let status = answer.as_ref().map_or(0, |it| it.status);
    let failure = match &answer {
        None => Some((
            7,
            format!("Failed to connect to {}: Couldn't connect to server", Url::parse(url).host),
        )),
        Some(_) if status >= 400 && options.has("f") => {
            Some((22, format!("The requested URL returned error: {status}")))
        }
        Some(answer) if options.has("I") && !options.has("o") => {
            let headers: String =
                answer.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
            p.print(format!("HTTP/1.1 {status} {}\r\n{headers}\r\n", answer.reason));
            None
        }
        Some(answer) => {
            let named = options.has("O").then(|| path::basename(Url::parse(url).path));
            deliver(p, answer, options.value("o").or(named).unwrap_or("-")).map(|()| None)?
        }
    };
    let summary =
        options.value("w").unwrap_or_default().replace("%{http_code}", &format!("{status:03}"));
    if summary.contains("%{") {
        return p.beyond();
    }
    p.print(summary.replace("\\n", "\n"));
    match failure {
        Some((code, why)) if !options.has("s") || options.has("S") => {
            p.fail(code, format!("({code}) {why}"))
        }
        failure => Ok(failure.map_or(0, |(code, _)| code)),
    }
}

fn wget(p: &mut Process) -> Result<i32> {
    let options = p.options("q|quiet O|output-document= P|directory-prefix= T|timeout= t|tries= no-check-certificate no-verbose spider")?;
    let [url] = &options.operands[..] else { return p.beyond() };
    let name = Some(path::basename(Url::parse(url).path))
        .filter(|it| !it.is_empty())
        .unwrap_or("index.html");
    match request(p, "GET", url, true)? {
        None => Ok(4),
        Some(answer) if answer.status >= 400 => Ok(8),
        Some(_) if options.has("spider") => Ok(0),
        Some(answer) => deliver(
            p,
            &answer,
            options.value("O").unwrap_or(&path::join(options.value("P").unwrap_or(""), name)),
        )
        .and(Ok(0)),
    }
}
