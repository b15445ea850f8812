- name: Make the key
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Write the key
      copy:
        dest: /etc/shop.key
        content: s3cret
        mode: "0600"
