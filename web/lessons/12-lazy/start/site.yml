- name: Describe the site
  hosts: all
  gather_facts: false
  vars:
    port: 8080
    site_url: "http://{{ inventory_hostname }}:{{ port }}"
  tasks:
    - name: Show the address
      debug:
        msg: "{{ site_url }}"

    - name: Show where its metrics are
      debug:
        msg: "metrics for {{ site_url }} are on port {{ port }}"
      vars:
        port: 9090
