# prod1 has keep_cache=false, so its cache should go.
# Try `not keep_cache | bool`.
- name: Tidy up
  hosts: all
  gather_facts: false
  become: true
  tasks:
    - name: Purge the cache
      file:
        path: /var/cache/shop
        state: absent
      when: not keep_cache
