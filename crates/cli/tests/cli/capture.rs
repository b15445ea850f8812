//! `capture` on a disposable host: it changes nothing, keeps no secret, and its twin tells what
//! a real run then does.

use std::fs;
use std::process::Command;

use libtest_mimic::Failed;
use understudy_lab::{Lab, Plan};

const BEFORE: &str = "mkdir -p /etc/app/conf.d; cd /etc/app; echo SECRET-content > private.conf
    chmod 600 private.conf; echo same > same.conf; echo port=1 > public.conf; touch conf.d/a conf.d/b
    ln -s /etc/app /srv/app; groupadd ops; useradd -m -G ops -p SECRET-hash deploy";
const STATE: &str = "find /etc /home /root /srv /tmp /var/tmp -path /srv/busybox -prune -o -printf '%p %m %s %T@\\n' | sort";
const PLAYBOOK: &str = r#"
- hosts: all
  become: true
  tasks:
    - shell: touch /srv/ran-{{ lookup('pipe', 'touch piped; echo here') }}
      check_mode: false
    - copy: { content: "same\n", dest: /srv/app/same.conf }
    - copy: { content: "new\n", dest: /etc/app/private.conf }
    - lineinfile: { path: /etc/app/public.conf, line: port=1 }
    - file: { path: /etc/app/data/cache, state: directory, owner: deploy }
    - file: { path: /etc/issue, state: absent }
    - group: { name: ops }
    - user: { name: deploy, groups: ops }
    - package: { name: bash }
    - find: { paths: /etc/app/conf.d }
      register: found
    - file: { path: "{{ item.path }}", mode: "0644" }
      loop: "{{ found.files }}"
      loop_control: { label: "{{ item.path }}" }
"#;

pub(crate) fn a_twin_predicts_the_real_run() -> Result<(), Failed> {
    let (lab, project) = (Lab::start(&Plan::default())?, tempfile::tempdir()?);
    let host = &lab.hosts()[0];
    host.run(BEFORE)?;
    fs::write(project.path().join("site.yml"), PLAYBOOK)?;
    let understudy = |words: &[&str]| {
        let mut command = Command::new(crate::BINARY);
        command.args(words).args(["site.yml", "-i"]).arg(lab.inventory()).current_dir(&project);
        let output = command.envs(lab.environment()).env("TOKEN", "SECRET-environment").output()?;
        let [out, err] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        if output.status.success() {
            Ok((out, err))
        } else {
            Err(Failed::from(format!("{words:?}: {out}{err}")))
        }
    };

    let before = host.run(STATE)?;
    let (twin, notes) = understudy(&["capture"])?;
    assert!(!twin.contains("SECRET") && !twin.contains("content:"), "{twin}");
    assert!(notes.contains("/etc/app/public.conf"), "{notes}");
    let (twin, _) = understudy(&["capture", "--content", "*/public.conf"])?;
    assert_eq!(host.run(STATE)?, before);
    assert!(!project.path().join("piped").exists() && !twin.contains("SECRET"));

    fs::write(project.path().join("simulation.yml"), twin)?;
    assert_eq!(understudy(&["simulate"])?.0, understudy(&["run"])?.0);

    fs::write(
        project.path().join("site.yml"),
        "[{hosts: all, tasks: [{stat: {path: /etc/fstab}}]}]",
    )?;
    let unread = understudy(&["simulate"]).err().ok_or("a path that was never read is known")?;
    assert!(
        unread
            .message()
            .is_some_and(|it| it.contains("whether /etc/fstab exists is not simulated"))
    );
    Ok(())
}
