//! Tests of real connections that no recorded case can express, as `hosts::WAY::NAME`.

mod agent;
mod faults;
mod limits;
mod python;
mod rig;
mod sessions;

use anyhow::Result;
use libtest_mimic::Trial;

use rig::Setup;

type Test = (&'static str, fn(Setup) -> Result<()>);

const BOTH_WAYS: [Test; 14] = [
    ("become", sessions::become_users),
    ("login", sessions::login),
    ("noisy_login", sessions::noisy_login),
    ("text_stays_text", sessions::text_stays_text),
    ("text_stays_text_on_busybox", sessions::text_stays_text_on_busybox),
    ("secrets", sessions::secrets),
    ("attributes_are_kept", sessions::attributes_are_kept),
    ("local_become", sessions::local_become),
    ("cuts", faults::cuts),
    ("full_disk", faults::full_disk),
    ("bad_hosts_do_not_stop_the_rest", faults::bad_hosts_do_not_stop_the_rest),
    ("interrupt", faults::interrupt),
    ("stuck_task_times_out", faults::stuck_task_times_out),
    ("large_file", limits::large_file),
];

const AGENT_ONLY: [Test; 8] = [
    ("uploaded_once", agent::uploaded_once),
    ("falls_back_to_sh", agent::falls_back_to_sh),
    ("one_round_trip_a_task", agent::one_round_trip_a_task),
    ("kills", faults::kills),
    ("dead_session_is_replaced", faults::dead_session_is_replaced),
    ("many_hosts", limits::many_hosts),
    ("python_modules", python::python_modules),
    ("what_is_missing", python::what_is_missing),
];

pub(crate) fn trials(binary: fn() -> Result<&'static str>) -> impl Iterator<Item = Trial> {
    let by_agent = BOTH_WAYS.into_iter().chain(AGENT_ONLY).map(|test| (test, true));
    by_agent.chain(BOTH_WAYS.map(|test| (test, false))).map(move |((name, test), agent)| {
        let way = if agent { "agent" } else { "sh" };
        let run = move || test(Setup { binary: binary()?, agent });
        Trial::test(format!("hosts::{way}::{name}"), move || {
            run().map_err(|error| format!("{error:#}").into())
        })
    })
}
