- name: Prepare the release
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Make the log folder
      command: mkdir -p /var/log/shop creates=/var/log/shop

    - name: Drop the old cache
      command: rm -f /srv/old.cache removes=/srv/old.cache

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
