# Facts, become, and 40 more module calls a host, in 22 tasks. A second run changes nothing.
- name: Set up an application
  hosts: all
  become: true
  vars:
    base: /srv/shop
    sites: [www, api, admin, static]
    limits:
      - { key: workers, value: 8 }
      - { key: queue, value: 512 }
      - { key: keepalive, value: 30 }
      - { key: retries, value: 3 }
      - { key: log_level, value: info }
  tasks:
    - name: Base folder
      file: { path: "{{ base }}", state: directory, owner: app, group: app, mode: "0755" }
    - name: Folders
      file: { path: "{{ base }}/{{ item }}", state: directory, owner: app, group: app, mode: "0750" }
      loop: [bin, conf, conf/sites, data, log, releases, releases/1, run]
    - name: Main settings
      template: { src: shop.conf.j2, dest: "{{ base }}/conf/shop.conf", owner: app, mode: "0640" }
    - name: Sites
      template: { src: site.conf.j2, dest: "{{ base }}/conf/sites/{{ item }}.conf", mode: "0644" }
      loop: "{{ sites }}"
    - name: Control script
      copy: { src: shopctl, dest: "{{ base }}/bin/shopctl", mode: "0755" }
    - name: Version file
      copy: { content: "1.4.2\n", dest: "{{ base }}/releases/1/VERSION", mode: "0644" }
    - name: Pages
      copy: { content: "<h1>{{ item }}</h1>\n", dest: "{{ base }}/releases/1/{{ item }}.html", mode: "0644" }
      loop: "{{ sites }}"
    - name: Current release
      file: { src: "{{ base }}/releases/1", dest: "{{ base }}/current", state: link }
    - name: Limits file
      copy: { content: "# Limits\n", dest: "{{ base }}/conf/limits.conf", mode: "0644", force: false }
    - name: Limits
      lineinfile:
        path: "{{ base }}/conf/limits.conf"
        regexp: "^{{ item.key }} ="
        line: "{{ item.key }} = {{ item.value }}"
      loop: "{{ limits }}"
    - name: No debugging
      lineinfile: { path: "{{ base }}/conf/limits.conf", regexp: "^debug =", state: absent }
    - name: Profile
      lineinfile: { path: /etc/profile.d/shop.sh, line: "export SHOP_HOME={{ base }}", create: true, mode: "0644" }
    - name: Leftovers
      file: { path: "{{ base }}/{{ item }}", state: absent }
      loop: [old, conf/legacy.conf, run/stale.pid]
    - name: Initialise the data
      command: { cmd: "{{ base }}/bin/shopctl init", creates: "{{ base }}/data/ready" }
    - name: Data permissions
      file: { path: "{{ base }}/data/ready", owner: app, group: app, mode: "0600" }
    - name: Read the version
      command: "{{ base }}/bin/shopctl version"
      register: version
      changed_when: false
    - name: Record the version
      copy: { content: "{{ inventory_hostname }} runs {{ version.stdout }}\n", dest: "{{ base }}/run/status", mode: "0644" }
    - name: Look at the settings
      stat: { path: "{{ base }}/conf/shop.conf" }
      register: settings
    - name: Count the sites
      shell: ls {{ base }}/conf/sites | wc -l
      changed_when: false
      when: settings.stat.exists
    - name: Log rotation
      template: { src: logrotate.j2, dest: "{{ base }}/conf/logrotate", mode: "0644" }
    - name: Check the settings
      command: grep -q workers {{ base }}/conf/limits.conf
      changed_when: false
