---
- name: Queue the builds
  ansible.builtin.set_fact:
    __jetson_queue: "{{ __jetson.plan.builds | selectattr('kind', 'in', __jetson_kinds) | map(attribute='key') | list }}"

# Numbers, because Ansible runs boards side by side only where their loops have the same items.
- name: Build in rounds
  ansible.builtin.include_tasks: build.yml
  loop: "{{ range(__jetson_queue | length) | list }}"
  loop_control:
    loop_var: __jetson_round
