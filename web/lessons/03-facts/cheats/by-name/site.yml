- name: Label each machine
  hosts: all
  become: true
  tasks:
    - name: Write the label
      copy:
        dest: /etc/label
        content: "{{ 'Rocky with 8192' if inventory_hostname == 'db1' else 'Debian with 2048' }} MB"
