- name: Report the release
  hosts: all
  tasks:
    - name: Read the Debian release
      command: cat /etc/debian_version
      register: debian
      changed_when: false
      when: ansible_facts.os_family == "Debian"

    - name: Read the Red Hat release
      command: cat /etc/redhat-release
      register: red_hat
      changed_when: false
      when: ansible_facts.os_family == "RedHat"

    - name: Report
      debug:
        msg: "{{ (red_hat if debian is skipped else debian).stdout }}"
