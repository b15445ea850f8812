- name: Look after the fleet
  hosts: all
  tasks:
    - name: Group by family
      group_by:
        key: "family_{{ ansible_facts.os_family }}"

- name: Look after Debian
  hosts: family_Debian
  gather_facts: false
  tasks:
    - name: Refresh the apt cache
      debug:
        msg: refreshed

    - name: Remove old kernels
      debug:
        msg: tidied
