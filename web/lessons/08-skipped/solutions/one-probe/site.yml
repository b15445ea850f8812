- name: Report the release
  hosts: all
  tasks:
    - name: Read the release
      command: cat /etc/{{ 'debian_version' if ansible_facts.os_family == 'Debian' else 'redhat-release' }}
      register: release
      changed_when: false

    - name: Report
      debug:
        msg: "{{ release.stdout }}"
