# Awkward names and values stay text, on the way to a host and on the way back.
- hosts: all
  gather_facts: false
  vars:
    root: /tmp/text
    awkward:
      - "it's \"quoted\""
      - "two\nlines"
      - "`touch pwned`; $(touch pwned) & *"
      - "-rf \\n %s é"
      - !unsafe "{{ 6 * 7 }} {% raw %}"
  tasks:
    - file: { path: "{{ root }}", state: directory }
    - copy: { content: "{{ item }}", dest: "{{ root }}/{{ item }}" }
      loop: "{{ awkward }}"
    - file: { src: "{{ item }}", dest: "{{ root }}/link {{ item }}", state: link }
      loop: "{{ awkward }}"

    - find: { paths: "{{ root }}" }
      register: found
    - assert: { that: found.files | map(attribute='path') | map('basename') | sort == awkward | sort }

    - stat: { path: "{{ root }}/link {{ item }}" }
      loop: "{{ awkward }}"
      register: links
    - assert: { that: links.results | map(attribute='stat.lnk_target') | list == awkward }

    - slurp: { src: "{{ root }}/{{ item }}" }
      loop: "{{ awkward }}"
      register: slurped
    - assert: { that: slurped.results | map(attribute='content') | map('b64decode') | list == awkward }

    - command:
        argv: [sh, -c, 'printf "%s|%s|%s" "$0" "$VALUE" "$(cat)"', "{{ item }}"]
        stdin: "{{ item }}"
        expand_argument_vars: false
        chdir: "{{ root }}"
      environment: { VALUE: "{{ item }}" }
      loop: "{{ awkward }}"
      register: echoed
    - assert: { that: "item.stdout == [item.item, item.item, item.item] | join('|')", quiet: true }
      loop: "{{ echoed.results }}"

    - fetch: { src: "{{ root }}/{{ item }}", dest: "{{ playbook_dir }}/fetched/", flat: true }
      loop: "{{ awkward }}"
    - assert: { that: "lookup('file', playbook_dir ~ '/fetched/' ~ item) == item", quiet: true }
      loop: "{{ awkward }}"

    - shell: find /tmp ~ -name pwned
      register: pwned
    - assert: { that: pwned.stdout == '' }
    - file: { path: "{{ root }}", state: absent }
