- name: Size the cache
  hosts: all
  gather_facts: false
  tasks:
    - name: Use a large cache
      debug:
        msg: large
      when:
        - stage == "live"
        - memory >= 8

    - name: Use a small cache
      debug:
        msg: small
      when: not (stage == "live" and memory >= 8)
