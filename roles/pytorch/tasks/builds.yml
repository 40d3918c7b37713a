---
- name: Queue the builds
  edgeml.jetson._build: {stage: queue, kinds: "{{ __jetson_kinds }}"}
  register: __jetson_queue

- name: Build in rounds
  ansible.builtin.include_tasks: build.yml
  loop: "{{ __jetson_queue.rounds }}"
  loop_control:
    loop_var: __jetson_round
