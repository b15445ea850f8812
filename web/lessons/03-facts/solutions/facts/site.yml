- name: Label each machine
  hosts: all
  become: true
  tasks:
    - name: Write the label
      copy:
        dest: /etc/label
        content: "{{ ansible_facts.distribution }} with {{ ansible_facts.memtotal_mb }} MB"
