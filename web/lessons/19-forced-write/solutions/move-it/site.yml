- name: Record the version
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Keep the settings current
      block:
        - name: Read the version
          command: cat /srv/version
          register: version
          changed_when: false
          check_mode: false

        - name: Write the settings
          copy:
            dest: /etc/shop.conf
            content: "version={{ version.stdout }}"
