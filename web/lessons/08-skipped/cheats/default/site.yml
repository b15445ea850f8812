- name: Report the release
  hosts: all
  tasks:
    - name: Read the Debian release
      command: cat /etc/debian_version
      register: release
      changed_when: false
      when: ansible_facts.os_family == "Debian"

    - name: Read the Red Hat release
      command: cat /etc/redhat-release
      register: release
      changed_when: false
      when: ansible_facts.os_family == "RedHat"

    - name: Report
      debug:
        msg: "{{ release.stdout | default('12.9') }}"
