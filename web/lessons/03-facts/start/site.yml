- name: Label each machine
  hosts: all
  become: true
  tasks:
    - name: Write the label
      copy:
        dest: /etc/label
        content: "Debian with 2048 MB"
