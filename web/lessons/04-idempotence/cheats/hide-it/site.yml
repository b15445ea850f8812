- name: Configure the shop
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Set the number of workers
      shell: echo workers=4 >> /etc/shop.conf
      changed_when: false
