- name: Sort the fleet
  hosts: all
  tasks:
    - name: Call it modern
      debug:
        msg: modern
      when: ansible_facts.distribution_major_version | int >= 10

    - name: Sign off
      debug:
        msg: done
      when: not quiet | bool
