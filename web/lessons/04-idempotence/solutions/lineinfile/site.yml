- name: Configure the shop
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Set the number of workers
      lineinfile:
        path: /etc/shop.conf
        line: workers=4
