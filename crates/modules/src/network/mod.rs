//! Modules that fetch URLs, and that wait for ports and hosts.

mod get_url;
mod http;
mod patience;
mod reconnect;
mod uri;
mod wait_for;

pub(crate) use http::{download, download_file};

use crate::Module;

pub(crate) static MODULES: &[&Module] =
    &[&get_url::MODULE, &uri::MODULE, &reconnect::REBOOT, &reconnect::WAIT, &wait_for::MODULE];
