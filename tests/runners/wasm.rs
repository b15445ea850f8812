//! Runs each case in the simulator, in a browser's worker, as the test `FOLDER_NAME`.
#![cfg(target_family = "wasm")]

use parking_lot::Mutex;
use understudy_case::{Case, Run};
use understudy_engine::Refusal;
use understudy_report::{Printed, Severity, Sources};
use understudy_scenario::{File, Flags, Scenario, Simulator, listing};
use understudy_trace::Event;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

const COLUMNS: usize = 80;

fn check(text: &str) {
    let case = Case::parse(text).expect("a case");
    let mut run = Run {
        project: "/tmp/case/project".into(),
        root: "/tmp/case/root".into(),
        ..Run::default()
    };
    let file = |text: &str| File { executable: text.starts_with("#!"), ..text.into() };
    let scenario = Scenario {
        files: case.files.iter().map(|(name, text)| (name.clone(), file(text))).collect(),
        flags: Flags::from_arguments(case.arguments(&run.root)).expect("flags that we know"),
    };
    let environment = case.environment().map(|(name, value)| (name.into(), value.into())).collect();
    let simulator = Simulator::placed(&scenario, &run.project, environment).with_debugger();
    run.exit_code = simulate(&simulator, &mut run).unwrap_or_else(|refusal| {
        let mut sources = Sources::new(simulator.files());
        run.stderr.extend(
            refusal
                .problems
                .iter()
                .map(|problem| sources.problem(Severity::Error, problem).to_string()),
        );
        refusal.exit_code
    });
    if let Err(difference) = case.check(&run) {
        panic!("{difference}");
    }
}

fn simulate(simulator: &Simulator, run: &mut Run) -> Result<i32, Refusal> {
    let rehearsal = simulator.load(false)?;
    let launch = &rehearsal.launch;
    let listed =
        launch.flags.only_lists().then(|| listing(&rehearsal.job, &launch.flags)).transpose()?;
    run.stdout.extend(listed.as_ref().map(ToString::to_string));
    let output = Mutex::new((launch.printer(COLUMNS), run));
    let print = |event| {
        let (printer, run) = &mut *output.lock();
        let Printed { stdout, stderr } = printer.print(&event);
        run.stdout += &stdout.to_string();
        run.stderr += &stderr.to_string();
    };
    launch.project.take_warnings().into_iter().map(Event::Warning).for_each(print);
    Ok(if listed.is_some() { 0 } else { rehearsal.run(&print).exit_code })
}
