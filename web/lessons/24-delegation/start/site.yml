- name: Join the pool
  hosts: web
  become: true
  gather_facts: false
  tasks:
    - name: Add this server to the pool
      lineinfile:
        path: "{{ pool_file }}"
        line: "{{ inventory_hostname }}:{{ port }}"
        create: true
      delegate_to: lb1
      throttle: 1
