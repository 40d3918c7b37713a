---
- name: Get the plan
  become: true
  ansible.builtin.import_role:
    name: edgeml.jetson.preflight
    tasks_from: plan

- name: Tell the other boards of this one's last change
  ansible.builtin.set_fact:
    __jetson_last_change: "{{ __jetson.knowledge.survey.venv.state.last_change | default({}) }}"
