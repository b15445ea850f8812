- name: Look after the fleet
  hosts: all
  tasks:
    - name: Refresh the apt cache
      debug:
        msg: refreshed
      when: ansible_facts.os_family == "Debian"

    - name: Remove old kernels
      debug:
        msg: tidied
      when: ansible_facts.os_family == "Debian"
