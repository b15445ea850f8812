# For each module, the values that a parameter may get; null leaves it out. Any mix of them is
# one that Ansible settles in one run, or fails.
- file:
    path: &paths [/w/a, /w/b, /w/d, /w/d/a, /w/d/e/a, /w/link]
    state: [null, absent, directory, file]
    mode: &modes [null, null, "0600", "4750", "u=rwX,go=", "g+w"]
    owner: &owners [null, null, nobody, root]
    recurse: [null, null, null, true]
- file: { path: *paths, src: [a, d, /w/b, nowhere], state: [link], force: &flag [null, true], follow: [false] }
- file: { path: [/w/a, /w/b], src: [/w/a, /w/d/a], state: [hard], force: *flag }
- copy: { dest: *paths, content: ["", "a\nb\n", "k=1\r\nend"], mode: *modes, owner: *owners, follow: *flag, backup: *flag }
- copy: { dest: [/w/b, /w/copy/], src: [/srv/a.tgz, /w/d/], remote_src: [true], mode: *modes }
- lineinfile:
    path: *paths
    line: [k=1, k=2]
    regexp: [null, ^k=]
    state: &states [present, present, absent]
    create: *flag
    mode: *modes
- blockinfile: { path: *paths, block: [a, "a\nb"], state: *states, create: *flag, insertbefore: [null, BOF, ^b] }
- replace: { path: *paths, regexp: [^a$, k=\d], replace: [x], backup: *flag }
- ini_file: { path: *paths, section: [null, s], option: [k], value: ["1", "2"], state: *states }
- assemble: { src: [/w/d], dest: [/w/whole], delimiter: [null, "--"], mode: *modes }
- unarchive: { src: [/srv/a.tgz], dest: [/w, /w/d], remote_src: [true], mode: *modes }
- git: { repo: [/srv/origin], dest: [/w/app], version: [null, v1], force: *flag }
- cron: { name: [A, B], job: [x, y], state: *states, env: *flag, user: [root], cron_file: [null, app], backup: *flag }
- sysctl: { name: [vm.swappiness, fs.file-max], value: [1, 2], state: *states, sysctl_set: *flag }
- mount: { path: [/mnt/m], src: [tmpfs], fstype: [tmpfs], opts: [null, noexec], state: [mounted, present, unmounted, absent] }
- authorized_key: { user: [root], key: [ssh-rsa AAAA one, ssh-rsa BBBB], state: *states, exclusive: *flag }
- known_hosts: { name: [h], key: [h ssh-rsa AAAA, h ssh-rsa BBBB], path: [/w/known], state: *states, hash_host: *flag }
- command: { cmd: [touch /w/made], creates: [/w/made] }
- shell: { cmd: [rm -r /w/made], removes: [/w/made] }
- stat: { path: *paths }
- find: { paths: [/w], recurse: *flag, contains: [null, a] }
- slurp: { src: *paths }
