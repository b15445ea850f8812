//! Modules that bring a tree of files onto a host, from an archive or a repository.

mod git;
mod repository;
mod tar;
mod unarchive;
mod zip;

use understudy_system::{HttpRequest, HttpResponse};

use crate::framework::*;

pub(crate) static MODULES: &[&Module] = &[&git::MODULE, &unarchive::MODULE];

/// Fetches a URL into a scratch file.
pub(crate) fn download(host: &Host, url: &str, validate_certs: bool) -> Outcome<String> {
    let (method, timeout) = ("GET".to_owned(), std::time::Duration::from_secs(10));
    let request = HttpRequest {
        url: url.to_owned(),
        method,
        timeout,
        insecure: !validate_certs,
        ..HttpRequest::default()
    };
    match host.system().fetch(&request)? {
        HttpResponse::Answered(answer) if matches!(answer.status, 0 | 200) => Ok(answer.body_path),
        HttpResponse::Answered(answer) => {
            fail!("Failure downloading {url}, status {}", answer.status)
        }
        HttpResponse::Failed(cause) => fail!("Failure downloading {url}, {cause}"),
    }
}
