http_port: 8080
server_name: "{{ inventory_hostname }}.example.com"
