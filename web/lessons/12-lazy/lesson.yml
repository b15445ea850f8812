version: 1
chapter: Variables
title: A variable holds a template
command: -i inventory.ini site.yml
hints:
  - 'One way is to freeze it: a first task with `set_fact`, giving `site_url: "{{ site_url }}"`.'
  - A plainer way is not to reuse the name. Call the second one `metrics_port`.
checks:
  - goal: The address is the same in both tasks
    that: said == ['http://web1:8080', 'metrics for http://web1:8080 are on port 9090']
  - goal: It follows the host's name
    unseen: renamed
    that: said == ['http://shop:8080', 'metrics for http://shop:8080 are on port 9090']
