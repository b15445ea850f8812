//! Modules for a host's own settings, such as its cron tables, mounts, kernel parameters and SSH keys.

mod alternatives;
mod authorized_key;
mod cron;
mod hostname;
mod iptables;
mod known_hosts;
mod locale_gen;
mod modprobe;
mod mount;
mod sysctl;
mod timezone;

use crate::files::{Encoding, Source, Writer, Written, through_link};
use crate::framework::*;

pub(crate) static MODULES: &[&Module] = &[
    &authorized_key::MODULE,
    &cron::MODULE,
    &alternatives::MODULE,
    &hostname::MODULE,
    &iptables::MODULE,
    &locale_gen::MODULE,
    &modprobe::MODULE,
    &timezone::MODULE,
    &known_hosts::MODULE,
    &mount::MODULE,
    &sysctl::MODULE,
];

const STATE: Parameter =
    text("state", "Whether it should be there").choices(&["absent", "present"]).default("present");

fn write(host: &mut Host, writer: &Writer, path: &str, text: &str) -> Outcome<Written> {
    writer.write(host, &through_link(host, path)?, Source::Bytes(&Encoding::UTF8.encode(text)?))
}

/// Each line with a newline after it.
fn joined<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> String {
    lines.into_iter().flat_map(|line| [line.as_ref().to_owned(), "\n".to_owned()]).collect()
}
