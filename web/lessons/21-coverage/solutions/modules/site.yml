- name: Prepare the release
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Make the log folder
      file:
        path: /var/log/shop
        state: directory

    - name: Drop the old cache
      file:
        path: /srv/old.cache
        state: absent

    - name: Read the release
      command: cat /srv/release
      register: release
      changed_when: false
      check_mode: false

    - name: Switch on debugging for a beta
      copy:
        dest: /etc/shop.debug
        content: "on"
      when: release.stdout == "beta"
