- name: Configure the shop
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Set the number of workers
      copy:
        dest: /etc/shop.conf
        content: "name=shop\nworkers=4\n"
