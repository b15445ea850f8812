- name: Label each machine
  hosts: all
  become: true
  tasks:
    - name: Write the label
      copy:
        dest: /etc/label
        content: "{{ ansible_distribution }} with {{ ansible_memtotal_mb }} MB"
