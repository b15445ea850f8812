//! What web addresses hold, fetched by `curl` on the controller.

use understudy_lang::Error;
use understudy_text::lines;
use understudy_value::Value;

use crate::call::Call;
use crate::options::Options;

const UNSUPPORTED: [&str; 3] = ["ciphers", "unredirected_headers", "use_gssapi"];

pub(super) fn run(call: &Call<'_>) -> Result<Vec<Value>, Error> {
    if let Some(name) =
        UNSUPPORTED.iter().find(|name| call.options.get(name).is_some_and(Value::is_truthy))
    {
        return Err(Error::unsupported(format!("the url lookup's option {name} is not supported")));
    }
    let mut found = Vec::new();
    for url in call.texts()? {
        let body = fetch(call, url)?;
        if call.options.flag("split_lines", true) {
            found.extend(lines::split(&body).map(Value::from));
        } else {
            found.push(body.into());
        }
    }
    Ok(found)
}

fn fetch(call: &Call<'_>, url: &str) -> Result<String, Error> {
    let mut argv: Vec<String> =
        ["curl", "--disable", "--fail", "--silent", "--show-error", "--globoff"]
            .map(String::from)
            .into();
    argv.extend(switches(&call.options));
    let has_login = url.split('/').nth(2).is_some_and(|authority| authority.contains('@'));
    argv.extend((!has_login).then(|| ["--url".to_owned(), url.to_owned()]).into_iter().flatten());
    let run = |argv: &[String]| {
        call.context
            .run(&argv.iter().map(String::as_str).collect::<Vec<_>>(), &format!("curl {url}"))
    };
    let private = private_settings(&call.options, has_login.then_some(url));
    if private.is_empty() {
        return run(&argv);
    }
    // Other users can read a program's arguments, so these go through a file.
    let project = call.context.project;
    let file =
        format!("{}/tmp/url-{:016x}", project.settings().home, project.controller().random());
    let written = project.controller().write(&file, &mut private.as_bytes(), Some(0o600));
    written.map_err(|error| Error::new(format!("cannot write {file}: {error}")))?;
    argv.extend(["--config".to_owned(), file.clone()]);
    let body = run(&argv);
    call.context.run(&["rm", "-f", &file], "rm")?;
    body
}

fn switches(options: &Options) -> Vec<String> {
    let follows =
        !matches!(options.text("follow_redirects").as_deref(), Some("none" | "no" | "False"));
    let timeout = options.text("timeout").unwrap_or_else(|| "10".to_owned());
    let flags = [
        ("--location", follows),
        ("--insecure", !options.flag("validate_certs", true)),
        ("--netrc-optional", options.flag("use_netrc", true)),
        (
            "--anyauth",
            options.get("username").is_some() && !options.flag("force_basic_auth", false),
        ),
    ];
    let valued = [
        ("--connect-timeout", Some(timeout.clone())),
        (
            "--speed-time",
            Some(timeout.parse::<f64>().map_or(timeout, |seconds| seconds.ceil().to_string())),
        ),
        ("--user-agent", options.text("http_agent").or_else(|| Some("ansible-httpget".to_owned()))),
        ("--cacert", options.text("ca_path")),
        ("--unix-socket", options.text("unix_socket")),
        ("--noproxy", (!options.flag("use_proxy", true)).then(|| "*".to_owned())),
        ("--header", options.flag("force", false).then(|| "Cache-Control: no-cache".to_owned())),
    ];
    let flags = flags.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.to_owned());
    flags
        .chain(
            valued
                .into_iter()
                .filter_map(|(name, value)| Some([name.to_owned(), value?]))
                .flatten(),
        )
        .collect()
}

/// Credentials and headers, as lines of curl's settings file.
fn private_settings(options: &Options, url: Option<&str>) -> String {
    let login = options
        .text("username")
        .map(|user| ("user", format!("{user}:{}", options.text("password").unwrap_or_default())));
    let headers = options.get("headers").and_then(Value::as_map).into_iter().flatten();
    let settings = login
        .into_iter()
        .chain(url.map(|url| ("url", url.to_owned())))
        .chain(headers.map(|(name, value)| ("header", format!("{name}: {value}"))));
    let quoted =
        |text: String| text.replace('\\', r"\\").replace('"', r#"\""#).replace(['\r', '\n'], " ");
    settings.map(|(name, text)| format!("{name} = \"{}\"\n", quoted(text))).collect()
}
