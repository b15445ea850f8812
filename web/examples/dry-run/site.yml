# A dry run skips the probe, yet its rc is 0.
# Add `check_mode: false` to it, and compare.
- name: Release the shop
  hosts: app
  gather_facts: false
  become: true
  tasks:
    - name: Ask if the schema is current
      command: shopctl schema-status
      register: schema
      changed_when: false
      failed_when: schema.rc > 1

    - name: Migrate the database
      copy:
        content: "42\n"
        dest: /etc/shop-schema
        mode: "0644"
      when: schema.rc != 0

    - name: Announce the release
      lineinfile:
        path: /etc/motd
        line: Shop 2.0 is live
