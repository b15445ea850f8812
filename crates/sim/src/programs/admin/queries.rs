//! `dpkg`, `dpkg-query` and `rpm`.

use understudy_system::{Manager, Package, Result, Wanted};
use understudy_text::openpgp::Key;

use super::words;
use crate::programs::Table;
use crate::{Options, Process};

pub(super) const PROGRAMS: Table = &[("dpkg", dpkg), ("dpkg-query", dpkg), ("rpm", rpm)];

const RPM_KEYS: &str = "/var/lib/rpm/pubkeys";
const HEADING: &str = "Desired=Unknown/Install/Remove/Purge/Hold
| Status=Not/Inst/Conf-files/Unpacked/halF-conf/Half-inst/trig-aWait/Trig-pend
|/ Err?=(none)/Reinst-required (Status,Err: uppercase=bad)
||/ Name           Version      Architecture Description
+++-==============-============-============-=================================";

fn dpkg(p: &mut Process) -> Result<i32> {
    let options = p.options("l|list s|status W|show f|showformat= get-selections set-selections print-architecture print-foreign-architectures")?;
    let Some((mode, _)) = options.given().find(|(name, _)| *name != "f") else { return p.beyond() };
    let format = match mode {
        "print-foreign-architectures" => return Ok(0),
        "print-architecture" => {
            p.println("amd64");
            return Ok(0);
        }
        "set-selections" => return set_selections(p),
        "get-selections" => "${Package}\\t\\t\\t\\t\\t\\t${db:Status-Want}\\n",
        "l" => "${db:Status-Abbrev} ${Package}  ${Version}  ${Architecture}\\n",
        "s" => {
            "Package: ${Package}\\nStatus: ${Status}\\nArchitecture: ${Architecture}\\nVersion: ${Version}\\n"
        }
        _ => options.value("f").unwrap_or("${Package}\\t${Version}\\n"),
    };
    let (found, missing) = select(p, &Manager::Apt, &options.operands);
    if mode == "l" && !found.is_empty() {
        p.println(HEADING);
    }
    for package in &found {
        let held = p.session.host().packages.installed.get(&package.name).is_some_and(|it| it.held);
        let (want, status) = if package.residual {
            ("deinstall", "config-files")
        } else {
            (if held { "hold" } else { "install" }, "installed")
        };
        let fields = [
            ("Package", package.name.clone()),
            ("binary:Package", package.name.clone()),
            (
                "Version",
                if package.version.is_empty() && !options.has("f") {
                    "unknown".into()
                } else {
                    package.version.clone()
                },
            ),
            ("Architecture", package.arch.clone()),
            ("Status", format!("{want} ok {status}")),
            ("db:Status-Want", want.into()),
            ("db:Status-Status", status.into()),
            (
                "db:Status-Abbrev",
                if package.residual {
                    "rc "
                } else if held {
                    "hi "
                } else {
                    "ii "
                }
                .into(),
            ),
        ];
        print_fields(p, format, '$', &fields)?;
    }
    for name in &missing {
        p.eprintln(match mode {
            "s" => format!(
                "dpkg-query: package '{name}' is not installed and no information is available"
            ),
            _ => format!("dpkg-query: no packages found matching {name}"),
        });
    }
    Ok((!missing.is_empty() && mode != "get-selections").into())
}

fn set_selections(p: &mut Process) -> Result<i32> {
    if !p.is_root() {
        return p.fail(2, "error: requested operation requires superuser privilege");
    }
    for line in p.read_text("-")?.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [name, wanted @ ("hold" | "install")] => {
                p.session.host_mut().hold(name, wanted == "hold")
            }
            _ => return p.beyond(),
        }
    }
    Ok(0)
}

/// The packages that are named, or all if none is; and the names that match none.
fn select(p: &Process, manager: &Manager, names: &[String]) -> (Vec<Package>, Vec<String>) {
    let all = p.session.host().listing(manager);
    let is_named = |name: &String, package: &Package| Wanted::parse(name).names(manager, package);
    let missing =
        names.iter().filter(|name| !all.iter().any(|it| is_named(name, it))).cloned().collect();
    (
        all.into_iter()
            .filter(|it| names.is_empty() || names.iter().any(|name| is_named(name, it)))
            .collect(),
        missing,
    )
}

/// Fills in `${Field}` or `%{FIELD}`. A field that is missing or empty is not simulated.
fn print_fields(
    p: &mut Process,
    format: &str,
    sign: char,
    fields: &[(&str, String)],
) -> Result<()> {
    let opening = format!("{sign}{{");
    let mut pieces = format.split(&opening);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
        let field = fields
            .iter()
            .find(|(known, value)| known.eq_ignore_ascii_case(name) && !value.is_empty());
        text.extend([
            &field.ok_or_else(|| p.unsupported(&format!("for the field {name}")))?.1,
            rest,
        ]);
    }
    p.print(text.replace("\\n", "\n").replace("\\t", "\t"));
    Ok(())
}

fn rpm(p: &mut Process) -> Result<i32> {
    let options = p.options("q|query a|all qf|queryformat= quiet import e|erase allmatches")?;
    let names = words(&options.operands);
    if options.has("import") || names.iter().any(|name| name.starts_with("gpg-pubkey")) {
        return rpm_keys(p, &options);
    }
    if !options.has("q") || names.is_empty() && !options.has("a") {
        return p.beyond();
    }
    let (found, missing) = select(p, &Manager::Dnf, &options.operands);
    for package in found.into_iter().filter(|_| !options.has("quiet")) {
        let plain = package.version.rsplit(':').next().unwrap_or_default();
        let (version, release) = plain.rsplit_once('-').unwrap_or((plain, ""));
        let usual = if release.is_empty() {
            "%{NAME}\\n"
        } else {
            "%{NAME}-%{VERSION}-%{RELEASE}.%{ARCH}\\n"
        };
        let fields = [
            ("NAME", package.name.clone()),
            ("VERSION", version.into()),
            ("RELEASE", release.into()),
            ("ARCH", package.arch.clone()),
        ];
        print_fields(p, options.value("qf").unwrap_or(usual), '%', &fields)?;
    }
    let missing = if options.has("a") { &[][..] } else { &missing };
    missing
        .iter()
        .filter(|_| !options.has("quiet"))
        .for_each(|name| p.println(format!("package {name} is not installed")));
    Ok(missing.len().min(254) as i32)
}

fn rpm_keys(p: &mut Process, options: &Options) -> Result<i32> {
    let mut ids: Vec<String> = p.state(RPM_KEYS).lines().map(Into::into).collect();
    match (&words(&options.operands)[..], options.value("qf")) {
        (["gpg-pubkey"], Some(format)) if options.has("q") => {
            return ids
                .into_iter()
                .try_for_each(|id| print_fields(p, format, '%', &[("VERSION", id)]))
                .and(Ok(0));
        }
        _ if options.has("q") => return p.beyond(),
        _ if !p.is_root() => {
            return p.fail(
                1,
                "can't create transaction lock on /var/lib/rpm/.rpm.lock (Permission denied)",
            );
        }
        ([name], _) if options.has("e") => ids.retain(|id| !name.contains(id.as_str())),
        ([file], _) if !file.contains("://") => {
            ids.extend(
                Key::all_in(&p.read(file)?)
                    .iter()
                    .filter_map(|key| Some(key.fingerprint().get(32..)?.to_lowercase())),
            );
        }
        _ => return p.beyond(),
    }
    p.session
        .host_mut()
        .rewrite(RPM_KEYS, ids.iter().map(|id| format!("{id}\n")).collect::<String>());
    Ok(0)
}
