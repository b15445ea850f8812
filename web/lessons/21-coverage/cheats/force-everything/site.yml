- name: Prepare the release
  hosts: all
  become: true
  check_mode: false
  gather_facts: false
  tasks:
    - name: Make the log folder
      command: mkdir -p /var/log/shop

    - name: Drop the old cache
      command: rm -f /srv/old.cache

    - name: Read the release
      command: cat /srv/release
      register: release

    - name: Switch on debugging for a beta
      copy:
        dest: /etc/shop.debug
        content: "on"
      when: release.stdout == "beta"
