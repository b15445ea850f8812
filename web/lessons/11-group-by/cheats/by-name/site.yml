- name: Look after the fleet
  hosts: web1,web2
  tasks:
    - name: Refresh the apt cache
      debug:
        msg: refreshed
      when: ansible_facts.os_family == "Debian"

    - name: Remove old kernels
      debug:
        msg: tidied
      when: ansible_facts.os_family == "Debian"
