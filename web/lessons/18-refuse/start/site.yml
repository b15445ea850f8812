- name: Deploy if approved
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Take the ticket
      shell: cat /srv/ticket && rm /srv/ticket
      register: ticket

    - name: Decide
      debug:
        msg: "{{ 'deploy' if 'approved' in ticket.stdout else 'hold' }}"
