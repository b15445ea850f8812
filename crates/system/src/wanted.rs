//! A package as someone asks for it, such as `nginx`, `php8*`, `curl=7.88*` or `git >= 2`.

use std::cmp::Ordering;

use understudy_text::glob;

use crate::{Manager, Package};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wanted<'a> {
    pub name: &'a str,
    /// Such as `=` or `>=`. Empty, as `version` is, if any version will do.
    pub relation: &'a str,
    pub version: &'a str,
}

impl<'a> Wanted<'a> {
    pub fn parse(text: &'a str) -> Self {
        let is_sign = |letter| "<>=".contains(letter);
        let (name, rest) = text.split_at(text.find(is_sign).unwrap_or(text.len()));
        let (relation, version) = rest.split_at(rest.find(|it| !is_sign(it)).unwrap_or(rest.len()));
        Self { name: name.trim(), relation, version: version.trim() }
    }

    pub fn is_met_by(&self, manager: &Manager, package: &Package) -> bool {
        self.names(manager, package) && self.accepts(manager, &package.version)
    }

    pub fn names(&self, manager: &Manager, package: &Package) -> bool {
        let Package { name, version, arch, .. } = package;
        match manager {
            Manager::Apt => {
                let (pattern, wanted_arch) = self.name.split_once(':').unwrap_or((self.name, arch));
                glob::matches(pattern, name) && wanted_arch == arch
            }
            Manager::Dnf => {
                let plain = version.split_once(':').map_or(version.as_str(), |(_, rest)| rest);
                let upstream = plain.rsplit_once('-').map_or(plain, |(upstream, _)| upstream);
                let versioned = [upstream, plain, version].map(|it| format!("{name}-{it}"));
                let mut forms = versioned.iter().filter(|_| !version.is_empty()).chain([name]);
                forms.any(|form| {
                    glob::matches(self.name, form) || self.name == format!("{form}.{arch}")
                })
            }
            Manager::Apk => self.name == name,
            Manager::Pip(_) => {
                let plain = |name: &str| name.to_ascii_lowercase().replace(['_', '.'], "-");
                plain(self.name) == plain(name)
            }
        }
    }

    pub fn accepts(&self, manager: &Manager, version: &str) -> bool {
        // To rpm, a version that leaves out the epoch or the release stands for any.
        let mut version = version;
        if *manager == Manager::Dnf && !self.version.contains(':') {
            version = version.split_once(':').map_or(version, |(_, rest)| rest);
        }
        if *manager == Manager::Dnf && !self.version.contains('-') {
            version = version.rsplit_once('-').map_or(version, |(upstream, _)| upstream);
        }
        match (self.relation, compare_versions(version, self.version)) {
            ("", _) => true,
            ("=" | "==", _) => glob::matches(self.version, version),
            (relation, Ordering::Less) => relation.contains('<'),
            (relation, Ordering::Equal) => relation.contains('='),
            (relation, Ordering::Greater) => relation.contains('>'),
        }
    }
}

/// The order of Debian's policy: epoch, upstream version, revision; `~` sorts before nothing.
pub fn compare_versions(left: &str, right: &str) -> Ordering {
    fn parts(version: &str) -> [&str; 3] {
        let (epoch, rest) = version.split_once(':').unwrap_or(("0", version));
        let (upstream, revision) = rest.rsplit_once('-').unwrap_or((rest, ""));
        [epoch, upstream, revision]
    }
    let orders =
        parts(left).into_iter().zip(parts(right)).map(|(left, right)| compare_part(left, right));
    orders.fold(Ordering::Equal, Ordering::then)
}

fn compare_part(mut left: &str, mut right: &str) -> Ordering {
    while !left.is_empty() || !right.is_empty() {
        let order = next_run(&mut left).cmp(&next_run(&mut right));
        if order.is_ne() {
            return order;
        }
    }
    Ordering::Equal
}

/// Takes some other characters and then some digits off the front, as a key to sort by.
fn next_run<'a>(rest: &mut &'a str) -> (Vec<i32>, usize, &'a str) {
    let (text, tail) =
        rest.split_at(rest.find(|it: char| it.is_ascii_digit()).unwrap_or(rest.len()));
    let (digits, tail) =
        tail.split_at(tail.find(|it: char| !it.is_ascii_digit()).unwrap_or(tail.len()));
    *rest = tail;
    let weight = |byte: u8| match byte {
        b'~' => -1,
        _ if byte.is_ascii_alphabetic() => i32::from(byte),
        _ => i32::from(byte) + 256,
    };
    let digits = digits.trim_start_matches('0');
    (text.bytes().map(weight).chain([0]).collect(), digits.len(), digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_sort_as_dpkg_sorts_them() {
        let sorted = [
            "1.0~~", "1.0~rc1", "1.0", "1.0-1", "1.0-1+b1", "1.0a", "1.0+x", "1.2", "1.10", "1:0.1",
        ];
        for (i, left) in sorted.iter().enumerate() {
            for (j, right) in sorted.iter().enumerate() {
                assert_eq!(compare_versions(left, right), i.cmp(&j), "{left} and {right}");
            }
        }
    }
}
