---
__jetson_pattern: "{{ [jetson_hosts | default('jetsons' if 'jetsons' in groups else 'all')] | flatten | join(',') }}"
__jetson_limit: "{{ ansible_limit | default(__jetson_pattern) }}"
__jetson_targets: >-
  {{ __jetson_pattern | edgeml.jetson._require_hosts(
       query('ansible.builtin.inventory_hostnames', __jetson_pattern),
       __jetson_limit,
       query('ansible.builtin.inventory_hostnames', __jetson_limit),
       ansible_inventory_sources | default([]),
       jetson_hosts is undefined and 'jetsons' not in groups) }}
__jetson_has_failed_batch: >-
  {{ jetson_serial | default(0, true) | string != '0' and lookup('edgeml.jetson._due', 'stop') }}

# Discovery would otherwise find the environment's Python, once that is first on the PATH.
ansible_interpreter_python_fallback: [/usr/bin/python3, python3]
