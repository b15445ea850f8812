- name: Join the pool
  hosts: balancer
  become: true
  gather_facts: false
  tasks:
    - name: Add this server to the pool
      lineinfile:
        path: "{{ pool_file }}"
        line: "{{ item }}:{{ hostvars[item].port }}"
        create: true
      loop: "{{ groups.web }}"
