- name: Deploy if approved
  hosts: all
  become: true
  gather_facts: false
  tasks:
    - name: Take the ticket
      shell: cat /srv/ticket && rm /srv/ticket
      register: ticket

    - name: Refuse to guess
      fail:
        msg: The ticket was not read, so a dry run cannot decide.
      when: ticket is skipped

    - name: Decide
      debug:
        msg: "{{ 'deploy' if 'approved' in ticket.stdout else 'hold' }}"
