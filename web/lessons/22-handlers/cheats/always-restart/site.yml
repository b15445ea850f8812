- name: Configure the shop
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Write the settings
      copy:
        dest: /etc/shop.conf
        content: "workers=8"
      notify: Restart the shop
      changed_when: true

    - name: Check the disk
      assert:
        that: not disk_full | bool

  handlers:
    - name: Restart the shop
      shell: cp /etc/shop.conf /run/shop.loaded
