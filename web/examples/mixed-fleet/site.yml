# Edit anything: it runs as you type.
- name: Set up the web servers
  hosts: web
  become: true
  tasks:
    - name: Install nginx with apt
      apt:
        name: nginx
      when: ansible_facts.os_family == "Debian"

    - name: Install nginx with dnf
      dnf:
        name: nginx
      when: ansible_facts.os_family == "RedHat"

    - name: Write the site's settings
      template:
        src: site.conf.j2
        dest: /etc/nginx/conf.d/site.conf
        mode: "0644"
      notify: Reload nginx

    - name: Start nginx
      service:
        name: nginx
        state: started

    - name: Test the settings
      command: nginx -t
      register: test
      changed_when: false

    - name: Report
      debug:
        msg: port {{ http_port }}
      when: test.rc == 0

  handlers:
    - name: Reload nginx
      service:
        name: nginx
        state: reloaded
