- name: Record the version
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Keep the settings current
      check_mode: false
      block:
        - name: Read the version
          command: cat /srv/version
          register: version
          changed_when: false

        - name: Write the settings
          copy:
            dest: /etc/shop.conf
            content: "version={{ version.stdout }}"
