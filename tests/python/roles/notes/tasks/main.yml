- name: Write a note
  note: { path: /tmp/note, text: "it's $HOME" }
  environment: { COLOUR: "a 'deep' red" }
  register: first

- name: Write one as another user
  note: { path: /tmp/app-note, text: hush-hush }
  become: true
  become_user: app
  environment: { PYTHONPATH: /opt }
  no_log: true
  register: other

- name: Write the first again
  note: { path: /tmp/note, text: "it's $HOME" }
  register: again

- note: { path: /tmp/note, text: "{{ item }}", token: "{{ 'hush' }}-token" }
  loop: [fail, crash]
  ignore_errors: true
  register: broken

- assert:
    that:
      - first is changed and first.user == 'lab' and first.colour == "a 'deep' red"
      - first.warnings == ['notes are public']
      - first.large == 10 ** 400
      - other is changed and other.user == 'app'
      - again.changed == ansible_check_mode and again.colour is none
      - broken.results[0].msg == '******** was refused'
      - "broken.results[1].msg == 'Task failed: Module failed: it crashed'"
