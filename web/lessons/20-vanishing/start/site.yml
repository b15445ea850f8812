- name: Make the key
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Write the key
      shell: echo s3cret > /etc/shop.key

    - name: Wait for it
      wait_for:
        path: /etc/shop.key

    - name: Lock it down
      file:
        path: /etc/shop.key
        mode: "0600"
