- hosts: web1
  gather_facts: false
  vars:
    name: Hello World
    csv: a,b,,c
    path: /etc/nginx/sites.d/app.tar.gz
    url: "https://bob:pw@Example.com:8443/a b/c?x=1&y=2#top"
    lines: "one\n  two words\n\nthree: 3\n"
    prose: "A well-known phrase -- with an extraordinarily-long word, it's said; see www.example.org (or http://a.test/x)."
    markup: "<b class=\"x\">Tom &amp; Jerry's</b>"
    accents: "Straße é 日本"
    digits: "42"
    version: "1.10.2"
    port: 8080
    zero: 0
    ratio: 0.75
    enabled: true
    nothing: null
    day: 2024-02-29
    moment: 2024-02-29 10:30:05
    numbers: [3, 1, 20, 8, 1]
    words: [pear, Apple, fig, apple, "10", "9"]
    mixed: [1, "a", null, 2.5, true, [1, [2]], {k: v}]
    nested: [[1, 2], [3, [4, null]], []]
    pairs: [[a, 1], [b, 2]]
    config: {name: web, port: 80, tls: {enabled: false, ciphers: [a, b]}, tags: [x, y]}
    patch: {port: 443, tls: {enabled: true, ciphers: [b, c]}, tags: [y, z], note: "two\nlines"}
    counts: {b: 2, A: 3, c: 1}
    users:
      - {name: bob, uid: 1002, groups: [dev, ops], admin: true, home: {dir: /home/bob}}
      - {name: Ann, uid: 1001, groups: [], admin: false, shell: zsh, home: {dir: /srv}}
      - {name: ann, uid: 1003, groups: [dev], admin: false, home: {dir: /srv}}
    result: {changed: true, failed: false, rc: 0, stdout: "v2.3.1\nok", stdout_lines: [v2.3.1, ok]}
    lazy: "{{ name }}:{{ port }}"
    lazy_list: ["{{ port + 1 }}", "{{ words[0] }}", "{{ missing | default(omit) }}"]
    half: {good: 1, bad: "{{ missing }}"}
  tasks:
